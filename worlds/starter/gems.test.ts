// `holm test` plays this with simulated players, much faster than real time.
import { expect, test } from "holm/test";
import { GEMS_FOR_A_CROWN } from "./scripts/rules";

test("gems earn a crown, which others see", async (world) => {
  const ann = await world.join("Ann");
  const bob = await world.join("Bob");
  while (ann.data.gems < GEMS_FOR_A_CROWN) {
    const gem = await world.until(() => ann.entities("gem").find((it) => it.position[1] < 4));
    await ann.walkTo(gem, { within: 0.3 });
  }
  expect(bob.entities("player")[0].items).toEqual(["crown"]);
  expect(bob.screen.toasts).toContain("Ann has earned a crown!");
});

test("Pip points the way to the pad, which throws you up", async (world) => {
  const ann = await world.join("Ann");
  await ann.walkTo(ann.entities("guide")[0]);
  await ann.interact();
  await ann.choose("Where are the gems?");
  await ann.walkTo(ann.screen.markers.Pad, { within: 1 });
  await world.until(() => ann.position[1] > 6);
  expect(ann.screen.sounds).toContain("boing");
});

test("gems come along through the portal and back", async (world) => {
  const ann = await world.join("Ann");
  await ann.walkTo(ann.portal("cave"));
  expect(ann.map).toBe("cave");
  const before = ann.data.gems;
  await ann.walkTo(ann.entities("gem")[0], { within: 0.3 });
  await ann.walkTo(ann.portal("meadow"));
  expect(ann.map).toBe("meadow");
  expect(ann.screen.counters.Gems).toBeGreaterThan(before);
});
