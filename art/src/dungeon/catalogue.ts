import type { Model } from "../model.ts";
import type { Sound } from "../sound/synth.ts";
import * as fittings from "./fittings.ts";
import * as items from "./items.ts";
import { rat } from "./rat.ts";
import { skeleton } from "./skeleton.ts";
import { slime } from "./slime.ts";
import { door, drink, hit, pickup, swing } from "./sounds.ts";

export const DUNGEON_MODELS: [name: string, build: () => Model, maxTriangles: number, maxKilobytes: number][] = [
  ["skeleton", skeleton, 1100, 70],
  ["slime", slime, 400, 25],
  ["rat", rat, 700, 45],

  ["door", fittings.door, 400, 12],
  ["chest", fittings.chest, 200, 8],
  ["chest-open", fittings.openChest, 400, 12],
  ["brazier", fittings.brazier, 400, 12],
  ["torch", fittings.torch, 300, 10],
  ["pillar", fittings.pillar, 400, 10],
  ["barrel", fittings.barrel, 200, 6],
  ["bones", fittings.bones, 400, 10],
  ["flagstones", fittings.flagstones, 100, 5],
  ["stairs", fittings.stairs, 600, 15],

  ["sword", items.sword, 150, 5],
  ["axe", items.axe, 250, 6],
  ["shield", items.shield, 150, 5],
  ["potion", items.potion, 200, 6],
  ["coin", items.coin, 200, 6],
  ["key", items.key, 200, 5],
];

export const DUNGEON_SOUNDS: [name: string, build: () => Sound][] = [
  ["swing", swing],
  ["hit", hit],
  ["door", door],
  ["pickup", pickup],
  ["drink", drink],
];
