import { expect, test } from "holm/test";
import { flat } from "./tests/seamanship";

test("the rabbits beyond the wall run from whoever comes near", async (world) => {
  const ann = await world.join("Ann");
  const rabbits = ann.entities("rabbit");
  expect(rabbits).toHaveLength(10);
  await ann.walkTo([0, 48]);
  await world.wait(5);
  for (const { position } of rabbits) expect(Math.hypot(position[0], position[2] - 48)).toBeGreaterThan(20);
});

test("the ball and the kart are out of the way, and come home when they are left", async (world) => {
  const ann = await world.join("Ann");
  const toys = [ann.entities("ball")[0], ann.entities("kart")[0]];
  const homes = toys.map((it) => it.position);
  for (const [x, , z] of homes) expect(x > 4 && Math.hypot(x, z + 4) > 12).toBe(true);
  const strayed = (): number[] => toys.map(({ position }, index) => Math.round(flat(position, homes[index])));

  await ann.walkTo([4.4, 5]);
  ann.lookAt(toys[0]);
  ann.steer({ forward: 1, run: true });
  await world.wait(0.8);
  await ann.walkTo(toys[1]);
  await ann.interact();
  await ann.driveTo([0, 14], { within: 2 });
  await ann.driveTo([0, 40]);
  ann.steer();
  await world.wait(4);
  expect(Math.min(...strayed())).toBeGreaterThan(2);

  // Whoever only sits in the kart does not keep it for ever.
  await world.until(() => !ann.carrier, { seconds: 130 });
  await world.wait(1);
  expect(strayed()).toEqual([0, 0]);
});
