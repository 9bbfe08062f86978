import { expect, test } from "holm/test";
import { arrive, distance, run, sample } from "./support";

const speedOf = (player) => Math.hypot(player.carrier.velocity[0], player.carrier.velocity[2]);

async function driver(world, name, { at = "[0, 0]", kind = "kart", ...options } = {}) {
  const player = await arrive(world, name, options);
  await run(player, `(player.teleport([-5, -5]), it.${name} = map.spawn("${kind}", ${at}), player.board(it.${name}))`);
  await world.wait(1);
  return player;
}

test("interacting sits down, takes the wheel, takes a passenger's seat, and gets out", async (world) => {
  const [ann, bob] = [await world.join("Ann"), await world.join("Bob")];
  await run(
    ann,
    '(it.log = [], map.onBoard((who, what) => it.log.push("+" + what.kind)), map.onAlight((who, what) => it.log.push("-" + what.kind)), 0)',
  );
  await run(ann, 'it.chair = map.spawn("chair", [0, 1.5])');
  await ann.interact();
  expect([ann.post, distance(ann.position, [0, 0.45, 1.5]) < 0.01]).toEqual(["seat", true]);
  await ann.interact();
  expect([ann.post, ann.position[1], ann.position[2] > 2]).toEqual([undefined, 0, true]);
  await run(ann, '(it.chair.remove(), map.spawn("kart", [2, 1]))');
  await ann.interact();
  await bob.interact();
  expect([ann.post, bob.post]).toEqual(["helm", "seat"]);
  expect(await run(ann, "map.players.map((it) => it.post)")).toEqual(["helm", "seat"]);
  ann.steer({ forward: 1 });
  await world.wait(2);
  ann.steer({ forward: -1 });
  await world.until(() => speedOf(ann) < 1);
  ann.steer();
  await world.wait(1);
  await bob.interact();
  expect([bob.position[2] > 20, bob.position[1], Math.abs(bob.position[0] - 2) > 1]).toEqual([true, 0, true]);
  expect(await run(ann, "it.log")).toEqual(["+chair", "-chair", "+kart", "+kart", "-kart"]);
});

test("a kart accelerates, steers, drifts, brakes and reverses, with no correction at 150 ms", async (world) => {
  const ann = await driver(world, "Ann", { latency: 0.15 });
  const before = ann.corrections;
  const slip = () => {
    const [x, , z] = ann.carrier.velocity;
    return Math.abs((((((Math.atan2(x, z) * 180) / Math.PI - ann.carrier.yaw + 540) % 360) + 360) % 360) - 180);
  };
  ann.steer({ right: 1 });
  await world.wait(1);
  expect(distance(ann.carrier.position, [0, 0, 0])).toBeLessThan(0.01);
  ann.steer({ forward: 1 });
  await world.wait(2.5);
  expect(speedOf(ann)).toBeCloseTo(20, 1);
  ann.steer({ forward: 1, right: 1 });
  await world.wait(0.8);
  expect([ann.carrier.yaw < -45, ann.carrier.position[0] < -3, slip() < 12]).toEqual([true, true, true]);
  ann.steer({ forward: 1, right: 1, lift: 1 });
  await world.wait(1);
  expect(slip()).toBeGreaterThan(25);
  ann.steer({ forward: -1 });
  await world.wait(2.5);
  expect([Math.round(speedOf(ann)), slip() > 170, ann.corrections]).toEqual([7, true, before]);
});

test("a kart jumps off a ramp, lands upright, is boosted, and stops at the thinnest wall", async (world) => {
  const ann = await driver(world, "Ann", { latency: 0.15 });
  await run(ann, '(map.spawn("ramp", [0, 40]), map.spawn("wall", [0, 120]).scale = [9, 1, 0.02])');
  const before = ann.corrections;
  ann.steer({ forward: 1 });
  const heights = await sample(world, 9, () => ann.carrier.position[1]);
  expect([Math.max(...heights) > 2.4, Math.min(...heights) > -0.2, ann.corrections]).toEqual([true, true, before]);
  expect(ann.carrier.position[2]).toBeCloseTo(118.9, 0);
  expect(await run(ann, "[0, 2].map((axis) => Math.abs(it.Ann.rotation[axis]) < 1)")).toEqual([true, true]);

  const bob = await driver(world, "Bob", { map: "hall", at: "[0, -80]" });
  bob.steer({ forward: 1 });
  expect(Math.max(...(await sample(world, 3, () => speedOf(bob))))).toBeCloseTo(32, 0);
});

test("a rival alongside is drawn close to where they are, and a bump moves both", async (world) => {
  const ann = await driver(world, "Ann", { latency: 0.15 });
  const bob = await driver(world, "Bob", { latency: 0.15, at: "[3, 0]" });
  const seen = ann.entities("kart").find((it) => it.id === bob.carrier.id);
  const errors = [];
  for (const right of [0, 0, 0.4, 0.4, -0.4, 0]) {
    for (const player of [ann, bob]) player.steer({ forward: 1, right });
    errors.push(...(await sample(world, 0.6, () => distance(seen.position, bob.carrier.position))));
  }
  const mean = errors.reduce((sum, error) => sum + error) / errors.length;
  console.log(
    `A rival at 20 m/s is drawn ${mean.toFixed(2)} m from where they are, and ${Math.max(...errors).toFixed(2)} m at most.`,
  );
  expect([mean < 0.4, Math.max(...errors) < 1]).toEqual([true, true]);

  bob.steer();
  await run(ann, "(it.Ann.teleport([100, 0], { yaw: 0 }), it.Bob.teleport([100, 25], { yaw: 0 }))");
  const gaps = await sample(world, 2.5, () => bob.carrier.position[2] - ann.carrier.position[2]);
  expect([Math.min(...gaps) > -1, bob.carrier.position[2] > 30]).toEqual([true, true]);
});

test("a kart knocks a ball and a crate away, pushes a player aside, and crashes into a safe", async (world) => {
  const [ann, bob] = [await driver(world, "Ann"), await world.join("Bob")];
  await run(
    bob,
    '(it.all = [map.spawn("ball", [0.6, 15]), map.spawn("crate", [-0.7, 30])], map.spawn("safe", [0, 70]), player.teleport([0.5, 5]))',
  );
  ann.steer({ forward: 1 });
  await world.wait(6);
  expect(await run(ann, "[it.all[0].position[2] > 20, it.all[1].position[2] > 33, it.Ann.position[2] < 70]")).toEqual([
    true,
    true,
    true,
  ]);
  expect(distance(bob.position, [0.5, 0, 5])).toBeGreaterThan(0.4);
});

test("players and vehicles fly, and still collide", async (world) => {
  const ann = await arrive(world, "Ann", { map: "house", latency: 0.15 });
  await run(ann, "player.setMovement({ flies: true })");
  let before = ann.corrections;
  ann.steer({ lift: 1 });
  await world.wait(2);
  ann.steer();
  await world.wait(1);
  expect([ann.position[1].toFixed(1), ann.corrections]).toEqual(["1.1", before]);
  await run(ann, "player.setMovement()");
  await world.wait(1);
  expect(ann.position[1]).toBeCloseTo(0, 3);

  const bob = await driver(world, "Bob", { kind: "copter", latency: 0.15 });
  before = bob.corrections;
  await bob.driveTo([60, 25, 40]);
  bob.steer();
  await world.wait(5);
  expect([bob.carrier.position[1] > 20, bob.corrections]).toEqual([true, before]);
  await run(bob, "player.teleport([0, 0])");
  await world.wait(10);
  expect((await run(bob, "it.Bob.position"))[1]).toBeCloseTo(0, 2);
});

test("a computer driver laps a route, backs out of a corner, and shows its driver", async (world) => {
  const ann = await world.join("Ann");
  await run(
    ann,
    '(it.kart = map.spawn("kart", [20, 0], { yaw: 180 }), map.spawn("wall", [20, -1.5]), map.spawn("walker", [5, 5]).board(it.kart))',
  );
  await run(ann, "(it.stops = [[20, 60], [80, 60], [80, 10], [25, 10]], it.passed = 0, it.kart.patrol(it.stops))");
  await run(ann, "void every(0, () => (it.passed += it.kart.distanceTo(it.stops[it.passed % 4]) < 8 ? 1 : 0))");
  await world.wait(35);
  expect(await run(ann, "it.passed")).toBeGreaterThanOrEqual(8);
  expect(distance(ann.entities("walker")[0].position, ann.entities("kart")[0].position)).toBeLessThan(0.6);
  await run(ann, "void it.kart.walkTo([0, 20]).then((done) => (it.done = done))");
  await world.wait(15);
  expect(await run(ann, "[it.done, it.kart.distanceTo([0, 20]) < 4, it.kart.velocity]")).toEqual([
    true,
    true,
    [0, 0, 0],
  ]);
});

test("a computer driver steers round a parked vehicle, and overtakes a slower one", async (world) => {
  const ann = await world.join("Ann");
  await run(
    ann,
    '(it.parked = map.spawn("kart", [20, -10]), it.slow = map.spawn("kart", [20, -30]), it.fast = map.spawn("kart", [20, -50]))',
  );
  await run(
    ann,
    "(it.slow.setMovement({ speed: 8 }), it.parked.teleport([20, 30]), void it.slow.walkTo([20, 15]), void it.fast.walkTo([20, 70]))",
  );
  await world.wait(5);
  expect(await run(ann, "it.fast.position[2] - it.slow.position[2]")).toBeGreaterThan(5);
  await world.wait(8);
  expect(await run(ann, "[it.fast.distanceTo([20, 70]) < 4, it.parked.distanceTo([20, 30]) < 0.1]")).toEqual([
    true,
    true,
  ]);
});
