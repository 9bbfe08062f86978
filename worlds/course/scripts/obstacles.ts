// The obstacles that need a script. Swings, belts, ice, the ladder and the pool are settings in the map.
import { type Entity, map, vec, wait } from "holm";

const crumbling = new Set<Entity>();

map.onTouch("crumbling", async (_player, tile) => {
  if (crumbling.has(tile)) return;
  crumbling.add(tile);
  const colour = tile.tint;
  tile.tint = "#e2553f";
  await wait(0.9);
  map.sound("clunk", { at: tile, pitch: 1.4 });
  map.effect("sparkle", tile, { colour: "#e2553f" });
  tile.isSolid = false;
  tile.isVisible = false;
  await wait(2);
  tile.tint = colour;
  tile.isSolid = true;
  tile.isVisible = true;
  crumbling.delete(tile);
});

map.onTouch("trampoline", (_player, trampoline) => map.sound("boing", { at: trampoline }));

const lever = map.find("lever");
const gate = map.find("gate");
const shut = gate.position;

lever.onInteract(async () => {
  lever.prompt = undefined;
  map.sound("clunk", { at: lever, pitch: 0.7 });
  lever.turnTo([-30, 0, 0], { seconds: 0.3 });
  await gate.moveTo(vec.add(shut, [0, -3.05, 0]), { seconds: 0.8 });
  await wait(4);
  lever.turnTo([30, 0, 0], { seconds: 0.8 });
  await gate.moveTo(shut, { seconds: 0.8 });
  lever.prompt = "Pull";
});

const lift = map.find("lift");
const bottom = lift.position;
let isLifting = false;

lift.onTouch(async () => {
  if (isLifting) return;
  isLifting = true;
  // The pause lets friends step on too.
  await wait(0.8);
  map.sound("clunk", { at: lift, pitch: 0.5 });
  await lift.moveTo(vec.add(bottom, [0, 6, 0]), { seconds: 2 });
  await wait(2);
  await lift.moveTo(bottom, { seconds: 1.5 });
  isLifting = false;
});
