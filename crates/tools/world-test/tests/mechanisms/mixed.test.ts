// The mechanisms in combination with each other.
import { expect, test } from "holm/test";
import { arrive, distance, run, sample } from "./support";

const TOWER = { map: "tower" };

test("whoever is buried in blocks is put outside them", async (world) => {
  const ann = await world.join("Ann");
  await run(
    ann,
    "void Array.from({ length: 486 }, (_, n) => map.spawn('cube', [(n % 9) - 4, Math.floor(n / 81), (Math.floor(n / 9) % 9) - 4]))",
  );
  await world.wait(1);
  expect(Math.max(Math.abs(ann.position[0]), Math.abs(ann.position[2]))).toBeGreaterThan(4.7);
});

test("a thin wall pushes a player along at any speed", async (world) => {
  const ann = await world.join("Ann");
  for (const speed of [10, 20, 40, 80]) {
    await run(
      ann,
      '(it.wall?.remove(), player.teleport([0, 0]), it.wall = map.spawn("wall", [0, 0, -10]), it.wall.scale = [1, 1, 0.1])',
    );
    await run(ann, `void it.wall.moveTo([0, 0, 10], { seconds: ${20 / speed}, ease: false })`);
    await world.wait(3);
    expect([speed, ann.position[2] > 10]).toEqual([speed, true]);
  }
});

test("a chair on a vehicle carries its sitter, and nobody can sit in what they carry", async (world) => {
  const ann = await arrive(world, "Ann");
  await run(
    ann,
    '(it.kart = map.spawn("kart", [30, 30]), it.chair = map.spawn("chair", [0, 5]), it.chair.attachTo(it.kart, { offset: [0, 2, 0] }))',
  );
  await run(ann, "(player.board(it.chair), void it.kart.walkTo([30, 60]))");
  await world.wait(8);
  expect(ann.position[2]).toBeGreaterThan(50);
  expect(distance(ann.position, await run(ann, "player.position"))).toBeLessThan(0.1);
  expect(await run(ann, "it.chair.attachTo(player)")).toContain("sits in it");
  expect(
    await run(
      ann,
      "(player.teleport([0, 0]), it.chair.attachTo(player, { offset: [0, 0, 1] }), player.board(it.chair))",
    ),
  ).toContain("carrying");
  await world.wait(1);
  await ann.interact();
  expect(ann.carrier).toBe(undefined);
});

test("a seat grows with its chair, and a character keeps a player out of it until it walks off", async (world) => {
  const ann = await world.join("Ann");
  await run(ann, '(it.chair = map.spawn("chair", [0, 5]), player.board(it.chair), it.chair.scale = 4)');
  await world.wait(0.5);
  expect(ann.position[1]).toBeCloseTo(1.8, 1);
  await run(ann, '(player.teleport([0, 0]), it.walker = map.spawn("walker", [5, 5]), it.walker.board(it.chair))');
  expect(await run(ann, "player.board(it.chair)")).toContain("in every seat");
  await run(ann, "(void it.walker.walkTo([10, 5]), player.board(it.chair))");
  await world.wait(5);
  expect([ann.post, await run(ann, "it.walker.distanceTo([10, 5]) < 1.5")]).toEqual(["seat", true]);
});

test("nothing is used, or put down, through a wall", async (world) => {
  const ann = await world.join("Ann", TOWER);
  await run(ann, '(it.crate = map.spawn("crate", [20, 2.7]), player.teleport([20, 1.4], { yaw: 0 }))');
  await world.wait(1);
  const tryToUse = async () => {
    try {
      await ann.interact();
    } catch {}
    return await run(ann, "it.uses");
  };
  await run(ann, "(it.uses = 0, it.crate.onInteract(() => it.uses++))");
  expect(await tryToUse()).toBe(0);
  await run(ann, "it.crate.teleport([21.2, 1.2])");
  await world.wait(1);
  expect(await tryToUse()).toBe(1);
  await run(ann, "it.crate.attachTo(player, { offset: [0, 0.5, 1.2] })");
  await run(ann, "it.crate.release([0, 0, 10])");
  await world.wait(2);
  expect(await run(ann, "it.crate.position[2]")).toBeLessThan(2);
});

test("bodies roll and slide over the seams of a floor of blocks", async (world) => {
  const ann = await world.join("Ann");
  await run(ann, "void Array.from({ length: 120 }, (_, n) => map.spawn('cube', [10 + (n % 3), 0, Math.floor(n / 3)]))");
  for (const kind of ["ball", "crate"]) {
    await run(ann, `(it.body?.remove(), it.body = map.spawn("${kind}", [11.3, 1, 0], { yaw: 0 }))`);
    await world.wait(1);
    await run(ann, "(it.hits = 0, it.top = 0, it.body.onCollide(() => it.hits++), it.body.knock([0, 0, 8]))");
    await run(ann, "void every(0, () => (it.top = Math.max(it.top, it.body.position[1])))");
    await world.wait(2);
    expect([kind, ...(await run(ann, "[it.hits, it.top < 1.02, it.body.position[2] > 3]"))]).toEqual([
      kind,
      0,
      true,
      true,
    ]);
  }
});

test("a resting body follows water that rises, and falls when it has gone", async (world) => {
  const ann = await world.join("Ann", TOWER);
  await run(ann, 'it.crate = map.spawn("crate", [30, 3, -20])');
  await world.wait(15);
  await run(ann, 'void map.find("pool").moveTo([30, 4, -20], { seconds: 60, ease: false })');
  await world.wait(40);
  expect(await run(ann, "it.crate.position[1]")).toBeGreaterThan(3);
  await world.wait(30);
  await run(ann, 'map.find("pool").remove()');
  await world.wait(3);
  expect(await run(ann, "it.crate.position[1]")).toBeLessThan(0.3);
});

test("a small area hears of a fast ball", async (world) => {
  const ann = await world.join("Ann", TOWER);
  await run(ann, '(it.count = 0, map.area("cup").onEnter("ball", () => it.count++))');
  for (const speed of [20, 27, 41, 90]) {
    await run(
      ann,
      `(it.ball = map.spawn("ball", [-30, 0, 5]), it.ball.knock([0, 0, ${speed}]), after(0.5, () => it.ball.remove()))`,
    );
    await world.wait(1);
  }
  expect(await run(ann, "it.count")).toBe(4);
});

test("indoors, whoever has no room goes to the nearest floor, and a ladder is found from under its floor", async (world) => {
  const ann = await world.join("Ann", TOWER);
  await run(ann, "player.teleport([0, 2.5, 10])");
  expect(await run(ann, "player.position[1]")).toBeCloseTo(3, 1);
  await run(ann, 'void map.spawn("walker", [0, 0, 10]).walkTo([0, 3, 7]).then((done) => (it.done = done))');
  await world.wait(12);
  expect(await run(ann, "it.done")).toBe(true);
});

test("a platform leaves its path when it is stopped or sent somewhere", async (world) => {
  const ann = await world.join("Ann", { map: "hall" });
  await world.wait(1);
  await run(ann, 'void map.find("swing").moveTo([10, 3, -30], { seconds: 1 })');
  await world.wait(2);
  expect([
    ...new Set(await sample(world, 1, () => ann.entities("scenery").find((it) => it.name === "swing").position[0])),
  ]).toEqual([10]);
  await run(ann, 'void map.find("lift").moveTo([60, 0], { seconds: 4, ease: false }).then((done) => (it.done = done))');
  await world.wait(2);
  await run(ann, 'map.find("lift").stop()');
  await world.wait(3);
  expect(await run(ann, '[it.done, Math.round(map.find("lift").position[0] / 5)]')).toEqual([false, 10]);
});

test("a kart breaks a wall of light blocks, and is stopped by one of heavy blocks", async (world) => {
  const ann = await world.join("Ann");
  for (const [kind, x, isBroken] of [
    ["carton", 0, true],
    ["brick", 20, false],
  ] as const) {
    await run(ann, `[0, 1, 2].map((row) => map.spawn("${kind}", [${x}, row + 0.01, 12], { yaw: 0 })).length`);
    await run(ann, `player.board(map.spawn("kart", [${x}, 0], { yaw: 0 }))`);
    ann.steer({ forward: 1 });
    await world.wait(4);
    expect([kind, ann.position[2] > 13]).toEqual([kind, isBroken]);
  }
});

test("a player whose connection is lost is away until they come back", async (world) => {
  const [ann, bob] = [await world.join("Ann"), await world.join("Bob")];
  await run(ann, '(it.log = [], ["onAway", "onReturn", "onLeave"].map((on) => map[on](() => it.log.push(on))), 0)');
  await bob.loseConnection();
  await world.wait(2);
  await (await world.join("Bob")).loseConnection();
  await world.wait(12);
  expect(await run(ann, "it.log")).toEqual(["onAway", "onReturn", "onAway", "onLeave"]);
});
