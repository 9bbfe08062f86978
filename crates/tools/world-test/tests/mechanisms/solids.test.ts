import { expect, test } from "holm/test";
import { arrive, distance, run, sample } from "./support";

const HALL = { map: "hall" };

test("a door blocks, and opens at 200 ms for one correction at most", async (world) => {
  const ann = await arrive(world, "Ann", { ...HALL, latency: 0.2 });
  const before = ann.corrections;
  ann.steer({ forward: 1 });
  await world.wait(2);
  expect([ann.position[2].toFixed(1), ann.corrections]).toEqual(["3.5", before]);
  await run(ann, 'map.find("Door").isSolid = false');
  await world.wait(1);
  expect(ann.position[2]).toBeGreaterThan(6);
  expect(ann.corrections - before).toBeLessThanOrEqual(1);
});

for (const ease of [true, false]) {
  test(`glides at 200 ms carry, push and open with no correction (ease: ${ease})`, async (world) => {
    const ann = await arrive(world, "Ann", { ...HALL, latency: 0.2 });
    let before = ann.corrections;
    ann.steer({ forward: 1 });
    await world.wait(1.5);
    await run(ann, `void map.find("door").moveTo([0, 1.5, 0], { ease: ${ease} })`);
    await world.wait(1.5);
    expect(ann.position[2]).toBeCloseTo(-0.5, 1);
    await run(ann, `void map.find("door").moveTo([0, 8, 0], { ease: ${ease} }).then((done) => (it.done = done))`);
    await world.wait(2);
    expect([ann.position[2] > 3, ann.corrections - before, await run(ann, "it.done")]).toEqual([true, 0, true]);

    ann.steer();
    await world.wait(0.5);
    await run(ann, "player.teleport([41, 0.3, 0])");
    await world.wait(1);
    before = ann.corrections;
    await run(ann, `(it.lift = map.find("lift"), it.lift.moveTo([40, 1, -20], { seconds: 3, ease: ${ease} }), 0)`);
    await run(ann, "void it.lift.turnTo(90)");
    await run(ann, "void it.lift.moveTo([30, 2.15, -20], { seconds: 2 })");
    await world.wait(3);
    expect(distance(ann.position, [30, 2.3, -21])).toBeLessThan(0.02);
    expect(ann.corrections - before).toBe(0);
  });
}

test("a latecomer sees and meets the present state", async (world) => {
  const ann = await world.join("Ann", HALL);
  await run(
    ann,
    '(it.door = map.find("door"), it.door.teleport([0, 1.5, 9]), it.door.tint = "gold", it.door.isVisible = false)',
  );
  await run(ann, 'map.find("press").remove()');
  const bob = await arrive(world, "Bob", HALL);
  const seen = bob.entities("scenery");
  const door = seen.find((it) => it.name === "door");
  expect([door.position, door.tint, door.isVisible]).toEqual([[0, 1.5, 9], "#ffd700", false]);
  expect([seen.some((it) => it.name === "press"), await run(bob, 'map.find("press")')]).toEqual([false, null]);
  const before = bob.corrections;
  bob.steer({ forward: 1 });
  await world.wait(4);
  expect([bob.position[2].toFixed(1), bob.corrections]).toEqual(["8.5", before]);
});

test("what moves never squeezes anyone into a wall or a ceiling", async (world) => {
  const ann = await world.join("Ann", HALL);
  for (const seconds of [3, 0.5, 0.1]) {
    await run(ann, '(map.find("press").teleport([-20, 1.5, 2]), player.teleport([-20, 5]))');
    await run(ann, `void every(0, () => (it.z = Math.max(it.z ?? 0, player.position[2])))`);
    await run(ann, `void map.find("press").moveTo([-20, 1.5, 7.4], { seconds: ${seconds} })`);
    await world.wait(4);
    expect(await run(ann, "it.z")).toBeLessThan(7.56);
    expect([ann.position[2] < 6.6, ann.position[1]]).toEqual([true, 0]);
  }
  await run(ann, "player.teleport([40, 0.3, 0])");
  await run(ann, 'void map.find("lift").moveTo([40, 8, 0], { seconds: 4 })');
  const heights = await sample(world, 6, () => ann.position[1]);
  expect(Math.max(...heights)).toBeCloseTo(3.1, 0);
  expect(heights.at(-1)).toBe(0);
});

test("one handler hears of every tagged tile and area, and of a big door from its edge", async (world) => {
  const ann = await world.join("Ann", HALL);
  await run(
    ann,
    '(it.log = [], map.onTouch("lava", (_, tile) => it.log.push(tile.position[2])), player.teleport([20, 0]))',
  );
  ann.steer({ forward: 1 });
  await world.wait(3);
  ann.steer();
  await run(ann, '(map.find("door").onInteract((who) => it.log.push(who.name)), player.teleport([2.9, 3]))');
  await ann.interact();
  expect(await run(ann, '[it.log, map.tagged("lava").length]')).toEqual([[3, 8, "Ann"], 2]);

  const bob = await world.join("Bob");
  await run(
    bob,
    '(it.log = [], map.onEnter("trap", (_, area) => it.log.push(area.position[2])), player.teleport([-20, 0]))',
  );
  await bob.walkTo([-20, 14]);
  await run(bob, '(it.ghost = map.spawn("ghost", [0, 0, 14]), map.area("aura").attachTo(it.ghost))');
  await run(
    bob,
    '(map.area("aura").onEnter(() => it.log.push("in")), map.area("aura").onLeave(() => it.log.push("out")))',
  );
  await run(bob, "void it.ghost.moveTo([-40, 0, 14], { seconds: 2 })");
  await world.wait(2);
  expect(await run(bob, '[it.log, map.area("aura").position]')).toEqual([
    [5, 10, "in", "out"],
    [-40, 0, 14],
  ]);
});

test("every shape is solid, and one that appears round a player lets them out", async (world) => {
  const ann = await world.join("Ann");
  for (const [kind, stop] of [
    ["wall", 4.4],
    ["pillar", 3.65],
    ["pill", 3.65],
    ["dome", 2.75],
    ["guard", 4.3],
  ]) {
    await run(ann, `(it.thing?.remove(), it.thing = map.spawn("${kind}", [0, 5]), player.teleport([0, 0]))`);
    ann.steer({ forward: 1 });
    const [z] = (await sample(world, 1.5, () => ann.position))
      .filter(([x]) => Math.abs(x) < 0.2)
      .map((at) => at[2])
      .reverse();
    ann.steer();
    expect(Math.abs(z - stop)).toBeLessThan(0.2);
    await run(ann, "(player.teleport([20, 0]), it.thing.remove(), it.thing = undefined)");
    await run(ann, `it.thing = map.spawn("${kind}", [20, 0, 0])`);
    expect(distance(ann.position, [20, 0, 0])).toBeGreaterThan(0.5);
  }
  await run(ann, '(map.spawn("ramp", [50, 6]), player.teleport([50, 0]))');
  ann.steer({ forward: 1 });
  expect(Math.max(...(await sample(world, 3, () => ann.position[1])))).toBeCloseTo(2, 1);
});

test("scaling, turning and attaching change what blocks", async (world) => {
  const ann = await world.join("Ann");
  await run(
    ann,
    '(it.post = map.spawn("cube", [3, 5]), it.wall = map.spawn("wall", [0, 5]), it.wall.attachTo(it.post))',
  );
  await run(ann, "it.wall.scale = [1, 1, 4]");
  ann.steer({ forward: 1 });
  await world.wait(2);
  expect(ann.position[2]).toBeCloseTo(3.65, 1);
  await run(ann, "void it.post.turnTo(90)");
  await world.wait(3);
  expect(ann.position[2]).toBeGreaterThan(8);
  expect(distance(await run(ann, "it.wall.position"), [3, 0, 8])).toBeLessThan(0.01);
  expect(await run(ann, "it.post.attachTo(it.wall)")).toContain("cannot be attached to itself");
  await run(ann, "it.post.remove()");
  expect(await run(ann, "[it.wall.parent, it.wall.rotation, it.wall.isSolid]")).toEqual([null, [0, 90, 0], true]);
});

test("a private wall blocks only those who can see it", async (world) => {
  const players = [await arrive(world, "Ann"), await arrive(world, "Bob")];
  await run(players[0], 'map.spawn("wall", [0, 3], { owner: player, audience: "owner" })');
  const before = players.map((it) => it.corrections);
  for (const player of players) player.steer({ forward: 1 });
  await world.wait(2);
  expect([players.map((it) => it.position[2] > 5), players.map((it) => it.corrections)]).toEqual([
    [false, true],
    before,
  ]);
});

test("a script spawns thousands of solids, and a player is predicted among them", async (world) => {
  const ann = await world.join("Ann");
  await run(
    ann,
    'void Array.from({ length: 3000 }, (_, n) => map.spawn("cube", [(n % 60) * 3 - 90, 5 + Math.floor(n / 60) * 3]))',
  );
  await world.wait(8);
  const before = ann.corrections;
  await ann.walkTo([0.5, 30.5]);
  expect([await run(ann, 'map.tagged("built").length'), ann.corrections]).toEqual([3000, before]);
});

test("belts, ice, trampolines, ladders, pools and swings are all predicted", async (world) => {
  const ann = await arrive(world, "Ann", { ...HALL, latency: 0.15 });
  const from = async (place, play) => {
    ann.steer();
    await run(ann, `player.teleport(${place}, { yaw: 0 })`);
    await world.wait(0.5);
    const before = ann.corrections;
    await play();
    expect([place, ann.corrections]).toEqual([place, before]);
  };
  await from("[60, 0.1, 1]", async () => {
    const z = ann.position[2];
    await world.wait(2);
    expect(ann.position[2] - z).toBeCloseTo(6, 0);
  });
  await from("[70, 0.1, 0]", async () => {
    ann.steer({ forward: 1 });
    await world.wait(2);
    ann.steer();
    const z = ann.position[2];
    await world.wait(2);
    expect(ann.position[2] - z).toBeGreaterThan(2);
  });
  await from("[80, 1, 0]", async () => {
    expect(Math.max(...(await sample(world, 3, () => ann.position[1])))).toBeCloseTo(4.2, 1);
  });
  await from("[-40, 1]", async () => {
    ann.steer({ forward: 1 });
    await world.wait(1.3);
    ann.steer();
    await world.wait(0.1);
    const height = ann.position[1];
    await world.wait(1);
    expect([height > 2, ann.position[1]]).toEqual([true, height]);
    ann.steer({ forward: -1 });
    await world.wait(0.3);
    expect(ann.position[1]).toBeCloseTo(height - 0.9, 0);
    ann.steer({ forward: 1 });
    await world.until(() => ann.position[2] > 4, { seconds: 3 });
    expect(ann.position[1]).toBeCloseTo(5, 1);
  });
  await from("[-60, 0, 0]", async () => {
    ann.steer({ forward: 1 });
    await world.wait(1.2);
    expect([ann.position[1].toFixed(2), await run(ann, "player.isSwimming")]).toEqual(["2.92", true]);
    await world.until(() => ann.position[2] > 7, { seconds: 3 });
    expect(ann.position[1]).toBeCloseTo(4.2, 1);
  });
  await from('vec.add(map.find("swing").position, [0, 0.2, 0])', async () => {
    const xs = await sample(world, 4, () => ann.position[0]);
    expect(Math.max(...xs) - Math.min(...xs)).toBeCloseTo(8, 0);
  });
});

test("a floor is there though its middle is out of view, and a fall from it is an event", async (world) => {
  const ann = await arrive(world, "Ann", { map: "sky" });
  expect([ann.position[1], ann.entities("scenery").length]).toEqual([0, 1]);
  await run(ann, "(map.onFall((who) => (it.fallen = who.name)), player.setHome([0, -5], { yaw: 180 }))");
  ann.steer({ forward: 1 });
  await world.until(() => ann.position[1] < -5);
  ann.steer();
  await world.wait(1);
  expect([await run(ann, "it.fallen"), Math.round(ann.position[2]), Math.abs(Math.round(ann.yaw))]).toEqual([
    "Ann",
    -5,
    180,
  ]);
});

test("two power-ups stack, and each ends on its own", async (world) => {
  const ann = await world.join("Ann");
  const speed = async () => {
    await world.wait(1);
    return Math.round(Math.hypot(...ann.velocity));
  };
  ann.steer({ forward: 1 });
  await run(
    ann,
    "(player.modifyMovement({ speed: 2 }, { seconds: 3.5 }), it.undo = player.modifyMovement({ speed: 1.5 }), 0)",
  );
  expect(await speed()).toBe(12);
  await run(ann, "player.setMovement({ speed: 2 })");
  expect([await speed(), await speed(), await run(ann, "it.undo()"), await speed()]).toEqual([6, 3, null, 2]);
});

test("what would be ignored is refused, and says what to do", async (world) => {
  const ann = await world.join("Ann", HALL);
  const refusals = {
    'map.find("dor")': "did you mean `door`",
    'map.tagged("lavas")': "did you mean",
    'map.find("door").walkTo([0, 0])': "moveTo",
    'map.find("door").knock([0, 5, 0])': "moveTo",
    'map.find("door").push([0, 5, 0])': "`body`",
    'map.find("door").tint = "golden"': '"gold"',
    'map.find("door").hideNode("Knob")': "there is no node",
    'map.spawn("walker", [0, 0]).isSolid = true': "solid = true",
    'map.spawn("walker", [0, 0]).rotation = [10, 0, 0]': "upright",
    'map.spawn("kart", [9, 9]).scale = 2': "length",
    'map.spawn("scenery", [0, 0])': "solid = true",
    'map.find("door").isFrozen = true': "`stop`",
    'map.find("door").damage(1)': "spawn a kind",
    'map.spawn("walker", [0, 0]).turnTo([40, 0, 0])': "upright",
    '(it.ball = map.spawn("ball", [0, 0]), it.ball.attachTo(player), it.ball.knock([0, 1, 0]))': "attached",
    "player.velocity = [0, 0, 0]": "`knock`",
    "player.moveTo([0, 0])": "teleport",
  };
  for (const [code, help] of Object.entries(refusals)) expect(await run(ann, code)).toContain(help);
});
