import { expect, test } from "holm/test";

test("the rabbits beyond the wall run from whoever comes near", async (world) => {
  const ann = await world.join("Ann");
  const rabbits = ann.entities("rabbit");
  expect(rabbits).toHaveLength(10);
  await ann.walkTo([0, 48]);
  await world.wait(5);
  for (const { position } of rabbits) expect(Math.hypot(position[0], position[2] - 48)).toBeGreaterThan(20);
});
