import { expect, test } from "holm/test";
import { arrive, distance, run, sample } from "./support";

test("a ball bounces off the ground and off a wall, and its collisions are heard", async (world) => {
  const ann = await world.join("Ann");
  await run(
    ann,
    '(it.log = [], map.onCollide("ball", (_, other, { speed }) => it.log.push([other?.kind, Math.round(speed)])), 0)',
  );
  await run(ann, '(map.spawn("wall", [10, 5]), it.ball = map.spawn("ball", [10, 5, 0]))');
  await world.wait(1);
  const [ball] = ann.entities("ball");
  expect(Math.max(...(await sample(world, 1.5, () => ball.position[1])))).toBeGreaterThan(1.5);
  expect((await run(ann, "it.log"))[0]).toEqual([null, 8]);
  await run(ann, "(it.ball.teleport([10, 0, 0]), it.ball.knock([0, 0, 12]))");
  await world.wait(2);
  expect(ball.position[2]).toBeLessThan(2);
  expect((await run(ann, "it.log")).map(([kind]) => kind)).toContain("wall");
});

test("a kick at 150 ms shows at once, and is the same for everyone within half a second", async (world) => {
  const [ann, bob] = [await arrive(world, "Ann", { latency: 0.15 }), await arrive(world, "Bob", { latency: 0.15 })];
  await run(bob, '(player.teleport([10, 0]), it.ball = map.spawn("ball", [0, 6]))');
  await world.wait(3);
  const [own, theirs, before] = [ann.entities("ball")[0], bob.entities("ball")[0], ann.corrections];
  ann.steer({ forward: 1, run: true });
  await world.until(() => own.position[2] - ann.position[2] <= 0.75 || own.position[2] > 6.01);
  ann.steer();
  const samples = await sample(world, 2, () => [own.position[2] - 6, distance(own.position, theirs.position)]);
  const [felt, agreed] = [
    samples.findIndex(([moved]) => moved > 0.01),
    samples.findLastIndex(([, apart]) => apart > 0.2),
  ];
  console.log(
    `The kick shows after ${Math.round(((felt + 1) * 1000) / 60)} ms, and is agreed after ${Math.round(((agreed + 1) * 1000) / 60)} ms.`,
  );
  expect([felt < 2, agreed < 30, ann.corrections]).toEqual([true, true, before]);
  expect(samples.every(([moved], index) => index === 0 || moved >= samples[index - 1][0])).toBe(true);
  await world.wait(15);
  expect(distance(own.position, await run(ann, "it.ball.position"))).toBeLessThan(0.05);
});

test("a player pushes a crate but not a safe, and stands on, carries and throws the crate", async (world) => {
  const ann = await world.join("Ann");
  await run(ann, '(it.crate = map.spawn("crate", [0, 3]), it.safe = map.spawn("safe", [10, 3]))');
  ann.steer({ forward: 1 });
  await world.wait(3);
  expect((await run(ann, "it.crate.position"))[2]).toBeGreaterThan(6);
  await run(ann, "player.teleport([10, 0])");
  await world.wait(2);
  ann.steer();
  expect([ann.position[2].toFixed(2), (await run(ann, "it.safe.position"))[2].toFixed(1)]).toEqual(["1.65", "3.0"]);
  await run(ann, "player.teleport(vec.add(it.crate.position, [0, 2, 0]))");
  await world.wait(1);
  expect(ann.position[1]).toBeCloseTo(1, 1);

  await run(ann, "it.crate.attachTo(player, { offset: [0, 1, 1] })");
  ann.steer({ forward: 1 });
  const [crate] = ann.entities("crate");
  await world.wait(0.5);
  expect(Math.max(...(await sample(world, 1, () => Math.abs(crate.position[2] - ann.position[2] - 1))))).toBeLessThan(
    0.02,
  );
  ann.steer();
  await run(ann, "it.crate.release([0, 4, 10])");
  await world.wait(4);
  expect([crate.position[2] - ann.position[2] > 8, Math.abs(crate.position[1]) < 0.05]).toEqual([true, true]);
});

test("the fastest bodies pass through no wall, whether it stands or glides", async (world) => {
  const ann = await world.join("Ann");
  await run(ann, '(it.wall = map.spawn("wall", [20, 30]), it.wall.scale = [10, 10, 0.1])');
  for (const glide of ["0", "it.wall.moveTo([22, 0, 30], { seconds: 2 })"]) {
    await run(
      ann,
      `(${glide}, it.all = ["ball", "crate"].flatMap((kind, n) => [0, 1, 2, 3].map((m) => map.spawn(kind, [12 + 8 * n + 2 * m, 2, 10 + m / 3]))), 0)`,
    );
    await run(ann, "void it.all.map((body) => (body.knock([0, 0, 100]), body.knock([0, 0, 100])))");
    await world.wait(1);
    expect(await run(ann, "it.all.map((body) => body.position[2] < 30 && (body.remove(), true))")).toEqual(
      Array(8).fill(true),
    );
  }
});

test("a sleeping body wakes when what it lies on goes, and rides a lift and a belt", async (world) => {
  const ann = await world.join("Ann", { map: "hall" });
  await run(ann, '(it.slab = map.spawn("slab", [0, 3, -10]), it.crate = map.spawn("crate", [0, 3.5, -10]))');
  await world.wait(4);
  await run(ann, "void it.slab.moveTo([6, 5, -10], { seconds: 4 })");
  await world.wait(8);
  expect(distance(await run(ann, "it.crate.position"), [6, 5.4, -10])).toBeLessThan(0.3);
  await run(ann, "it.slab.isSolid = false");
  await world.wait(3);
  expect((await run(ann, "it.crate.position"))[1]).toBeCloseTo(0, 1);
  await run(ann, "it.crate.teleport([60, 0.2, 2])");
  await world.wait(3);
  expect((await run(ann, "it.crate.position"))[2]).toBeGreaterThan(9);
});

test("bodies float half under, and one that falls off the map comes back", async (world) => {
  const ann = await world.join("Ann", { map: "hall" });
  await run(ann, 'it.all = [map.spawn("ball", [-62, 1, 0]), map.spawn("plank", [-58, 6, 0])]');
  await world.wait(12);
  expect(await run(ann, "it.all.map((body) => body.position[1].toFixed(1))")).toEqual(["3.6", "3.9"]);
  const bob = await world.join("Bob", { map: "sky" });
  await run(
    bob,
    '(map.onFall((body) => (it.fallen = body.kind)), it.ball = map.spawn("ball", [5, -1]), it.ball.knock([0, 0, 8]))',
  );
  await world.wait(4);
  expect(await run(bob, "[it.fallen, it.ball.position.map(Math.round)]")).toEqual(["ball", [5, 0, -1]]);
});

test("hinges, sliders, ropes and springs hold, until they are broken", async (world) => {
  const ann = await world.join("Ann");
  await run(
    ann,
    '(it.plank = map.spawn("plank", [10, 1.5, 0]), it.plank.joinTo([10, 1.6, 0], { type: "hinge", axis: [1, 0, 0], limits: [-20, 20] }), 0)',
  );
  await run(
    ann,
    '(it.slid = map.spawn("crate", [20, 5, 0]), it.slid.joinTo([20, 5, 0], { type: "slider", axis: [1, 0, 0], limits: [0, 3], speed: 2 }), 0)',
  );
  await run(
    ann,
    '(it.hung = map.spawn("crate", [30, 8, 0]), it.cut = it.hung.joinTo([30, 10, 0], { type: "rope", length: 4 }), 0)',
  );
  await run(
    ann,
    '(it.sprung = map.spawn("crate", [40, 8, 0]), it.sprung.joinTo([40, 10.5, 0], { type: "spring", stiffness: 196, damping: 60 }), 0)',
  );
  await run(ann, "player.teleport([10, 2, 1.5])");
  await world.wait(8);
  expect(await run(ann, "Math.round(it.plank.rotation[0])")).toBe(20);
  const places = await run(
    ann,
    "[it.slid, it.hung, it.sprung].map((body) => body.position.map((part) => +part.toFixed(1) + 0))",
  );
  expect(places).toEqual([
    [23, 5, 0],
    [30, 5.5, 0],
    [40, 7, 0],
  ]);
  await run(ann, '(it.cut(), it.hung.joinTo(player, { type: "rope", length: 8 }), 0)');
  await world.wait(6);
  expect(distance(await run(ann, "it.hung.position"), ann.position)).toBeLessThan(8.6);
});

test("a projectile of any kind hurts what it meets, passes its thrower, and is removed", async (world) => {
  const ann = await world.join("Ann");
  await run(ann, '(it.log = [], it.walker = map.spawn("walker", [0, 30]), map.spawn("wall", [30, 0], { yaw: 90 }))');
  for (const [kind, velocity] of [
    ["ghost", "[0, 0, 900]"],
    ["cube", "[60, 0, 0]"],
    ["ball", "[-5, -5, 0]"],
  ]) {
    await run(
      ann,
      `void map.launch("${kind}", [0, 1, 0], ${velocity}, { by: player, damage: 3, gravity: 0 }).onCollide((other) => it.log.push(other?.kind))`,
    );
    await world.wait(1);
  }
  expect(await run(ann, "[it.log, it.walker.health, player.health, map.entities().length]")).toEqual([
    ["walker", "wall", null],
    7,
    100,
    3,
  ]);
});
