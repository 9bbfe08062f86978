import { expect, test } from "holm/test";
import { flat } from "./tests/seamanship";
import { embark, gunnerFor, reload, VOYAGE, win } from "./tests/voyage";

test("after a reload, or a minute away, the ship and the mission are as they were", async (world) => {
  let ann = await embark(world, "Ann");
  await ann.sail([40, 180], ann.player.area("gull_gate_1"), ann.player.area("gull_gate_2"));
  const [ship, place] = [ann.ship.id, ann.ship.position];
  for (const seconds of [0, 50]) {
    ann = await reload(ann, seconds);
    expect([ann.ship.id, ann.player.post, ann.player.screen.objective]).toEqual([ship, "helm", "One more gate"]);
    expect(flat(ann.ship.position, place)).toBeLessThan(20);
  }
  await ann.gates();
  await world.until(() => ann.enemy("target"));
});

test("a ship under fire is not harmed while its crew are away, and comes back out of range after longer", async (world) => {
  let ann = await embark(world, "Ann");
  await win(ann, 1);
  await ann.sail(...VOYAGE[1][1]);
  await ann.anchor(ann.player.area("deadman_anchorage"));
  await world.until(() => ann.player.screen.bars.Hull < 0.5, { seconds: 200 });
  const [hull, guns] = [ann.ship.health ?? 0, ann.player.entities("shore_gun").map((it) => it.id)];
  ann = await reload(ann, 55);
  expect(ann.player.screen.bars.Hull).toBeCloseTo(hull / 100, 1);
  expect(ann.player.entities("shore_gun").map((it) => it.id)).toEqual(guns);
  await world.until(() => (ann.ship.health ?? 0) < hull - 4);

  ann = await reload(ann, 65);
  expect(flat(ann.ship.position, ann.player.area("deadman_anchorage"))).toBeGreaterThan(160);
  expect(ann.ship.health).toBeLessThan(hull);
});

test("a gunner gets the guns back, however long they were away and whoever returns first", async (world) => {
  let ann = await embark(world, "Ann");
  await ann.anchor([40, 200]);
  let bob = await gunnerFor(ann, "Bob");
  for (const seconds of [0, 65]) {
    bob = await reload(bob, seconds);
    expect([bob.player.post, bob.ship.id]).toEqual(["guns", ann.ship.id]);
  }
  await world.wait(6);
  await world.restart();
  await world.wait(2);
  expect([ann.player.post, bob.player.post, bob.ship.id]).toEqual(["helm", "guns", ann.ship.id]);

  ann = await reload(ann, 65);
  expect([ann.player.post, bob.player.post, bob.ship.id]).toEqual(["helm", "guns", ann.ship.id]);
  expect(flat(ann.ship.position, [40, 200])).toBeLessThan(12);
});

test("a helmsman who is away gives up the helm, and the mission goes on for the friend who stays", async (world) => {
  let ann = await embark(world, "Ann");
  await ann.sail([40, 180]);
  await ann.anchor(ann.player.area("gull_gate_1"));
  const bob = await gunnerFor(ann, "Bob");
  ann = await reload(ann, 5);
  expect([ann.player.post, bob.player.post]).toEqual(["helm", "guns"]);

  await ann.player.leave();
  await bob.takeHelm();
  expect(bob.player.screen.toasts).toContain("Ann is away. “To ship” gives you the helm.");
  const back = await world.join("Ann");
  await world.until(() => back.post === "guns");

  await back.leave();
  await bob.gates();
  await bob.anchor(bob.ship.position, 20);
  await world.wait(65);
  expect([bob.player.post, bob.player.entities("target").length]).toEqual(["helm", 3]);
});
