import { expect, test } from "holm/test";
import { distance, run } from "./support";

const walk = async (world, ann, place) => {
  await run(ann, `(it.done = null, it.walker.walkTo(${place}).then((done) => (it.done = done)), 0)`);
  for (let tries = 0; tries < 40 && (await run(ann, "it.done")) === null; tries++) await world.wait(1);
  return run(ann, "it.done");
};

for (const width of [0.8, 0.9, 1.2]) {
  for (const yaw of [0, 30, 45]) {
    test(`a gap of ${width} m at ${yaw} degrees is found, but not once it is shut`, async (world) => {
      const ann = await world.join("Ann");
      const along = (x, z) =>
        `vec.add([20, 0, 20], vec.add(vec.scale(vec.ahead(${yaw + 90}), ${x}), vec.scale(vec.ahead(${yaw}), ${z})))`;
      const wall = (x, z, turn = 0) => `map.spawn("wall", ${along(x, z)}, { yaw: ${yaw + turn} })`;
      for (const each of [wall(-3, 3, 90), wall(3, 3, 90), wall(0, 6), wall(3 + width / 2, 0), wall(-3 - width / 2, 0)])
        await run(ann, each);
      await run(ann, `it.walker = map.spawn("walker", ${along(4, -5)})`);
      expect(await walk(world, ann, along(-2, 4))).toBe(true);
      await run(ann, `it.door = ${wall(0, 0)}`);
      expect(await walk(world, ann, along(4, -5))).toBe(false);
      await run(ann, "it.door.isSolid = false");
      expect(await walk(world, ann, along(4, -5))).toBe(true);
    });
  }
}

test("a path goes round a wall that appears on the way", async (world) => {
  const ann = await world.join("Ann");
  await run(ann, '(it.walker = map.spawn("walker", [10, 0]), after(1.5, () => map.spawn("wall", [10, 12])), 0)');
  await run(ann, "void every(0, () => (it.highest = Math.max(it.highest ?? 0, it.walker.position[1])))");
  expect([await walk(world, ann, "[10, 20]"), await run(ann, "it.highest")]).toEqual([true, 0]);
});

test("a path climbs a ladder and jumps down, for a character and for a test's player", async (world) => {
  const ann = await world.join("Ann", { map: "hall" });
  await run(ann, '(it.walker = map.spawn("walker", [-33, 12]), player.teleport([-47, 12]))');
  expect(await walk(world, ann, "[-38, 5, 7]")).toBe(true);
  await run(ann, "void every(0, () => (it.least = Math.min(it.least ?? 99, it.walker.position[2])))");
  expect([await walk(world, ann, "[-38, 13]"), (await run(ann, "it.least")) > 6]).toEqual([true, true]);
  await ann.walkTo([-42, 5, 7]);
  expect(ann.position[1]).toBeCloseTo(5, 1);
});

for (const kind of ["walker", "ghost"]) {
  test(`five of the kind ${kind} who chase one player keep apart, and come to rest`, async (world) => {
    const ann = await world.join("Ann");
    await run(
      ann,
      `void [0, 1, 2, 3, 4].map((n) => map.spawn("${kind}", [0, 10 + n]).follow(player, { distance: 1 }))`,
    );
    await world.wait(15);
    const places = ann.entities(kind).map((it) => it.position);
    const gaps = places.flatMap((a, index) => places.slice(0, index).map((b) => distance(a, b)));
    expect(Math.min(...gaps)).toBeGreaterThan(0.6);
    expect(Math.max(...places.map((it) => distance(it, ann.position)))).toBeLessThan(5.5);
    await world.wait(2);
    expect(Math.max(...ann.entities(kind).map((it) => Math.hypot(...it.velocity)))).toBeLessThan(0.1);
  });
}

test("under a roof, a place of two numbers is on the floor", async (world) => {
  const ann = await world.join("Ann", { map: "house" });
  const heights = '[player, map.entities("walker")[0], map.spawn("wall", [-5, 5]), map.spawn("crate", [5, -5])]';
  expect(await run(ann, `${heights}.map((it) => Math.abs(it.position[1]) < 0.01)`)).toEqual([true, true, true, true]);
});
