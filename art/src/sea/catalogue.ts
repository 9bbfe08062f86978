import type { Model } from "../model.ts";
import { palette } from "../palette.ts";
import { cannonShot, crumble, shipsBell, sink, splash, splinter, victory } from "../sound/sea.ts";
import type { Sound } from "../sound/synth.ts";
import { boneyard } from "./islands/boneyard.ts";
import { cinder } from "./islands/cinder.ts";
import { crown } from "./islands/crown.ts";
import { deadman } from "./islands/deadman.ts";
import { fever } from "./islands/fever.ts";
import { fort } from "./islands/fort.ts";
import { gull } from "./islands/gull.ts";
import { halo } from "./islands/halo.ts";
import { haven } from "./islands/haven.ts";
import { hollow } from "./islands/hollow.ts";
import { jaws } from "./islands/jaws.ts";
import { pilgrim } from "./islands/pilgrim.ts";
import { port } from "./islands/port.ts";
import { stack } from "./islands/stack.ts";
import { crab } from "./models/crab.ts";
import { gullFigurehead, serpentFigurehead, skullFigurehead, sternLanterns } from "./models/finery.ts";
import { leak, strongbox } from "./models/flotsam.ts";
import { block, shoreGun } from "./models/fortification.ts";
import { cargo, chest, keg } from "./models/loot.ts";
import { shipyard } from "./models/shipyard.ts";
import { beacon, buoy, flame, standard, target } from "./models/signals.ts";
import { skull } from "./models/skull.ts";
import { WARES } from "./models/wares.ts";
import { merchant, raider, sloop } from "./ships/cutters.ts";
import { flagship } from "./ships/flagship.ts";

type SeaModel = [path: string, build: () => Model, maxTriangles: number, maxKilobytes: number];

export const SEA_MODELS: SeaModel[] = [
  ["ships/sloop", sloop, 2499, 180],
  ["ships/raider", raider, 2499, 180],
  ["ships/merchant", merchant, 2499, 180],
  ["ships/flagship", flagship, 4999, 340],
  ["models/shore-gun", shoreGun, 500, 40],
  ["models/chest", chest, 500, 40],
  ["models/skull", skull, 400, 40],
  ["models/buoy", buoy, 200, 20],
  ["models/target", target, 700, 40],
  ["models/cargo", cargo, 400, 30],
  ["models/keg", keg, 600, 45],
  ["models/beacon", beacon, 250, 20],
  ["models/flame", flame, 200, 25],
  ["models/block", block, 49, 10],
  ["models/standard", standard, 250, 25],
  ["models/crab", crab, 600, 60],
  ["models/shipyard", shipyard, 1500, 40],
  ["models/strongbox", strongbox, 250, 10],
  ["models/leak", leak, 250, 10],
  ["finery/gull", gullFigurehead, 200, 10],
  ["finery/skull", skullFigurehead, 450, 15],
  ["finery/serpent", serpentFigurehead, 250, 10],
  ["finery/ruby", () => sternLanterns(palette.ruby), 200, 10],
  ["finery/moon", () => sternLanterns(palette.aqua), 200, 10],
  ["finery/witchfire", () => sternLanterns(palette.witchfire), 200, 10],
  ...Object.entries(WARES).map(([name, build]): SeaModel => [`wares/${name}`, build, 250, 10]),
];

export const ISLANDS: Record<string, () => Model> = {
  port,
  gull,
  deadman,
  jaws,
  halo,
  stack,
  pilgrim,
  fort,
  fever,
  hollow,
  boneyard,
  cinder,
  haven,
  crown,
};

export const SEA_SOUNDS: [name: string, build: () => Sound][] = [
  ["cannon", cannonShot],
  ["splash", splash],
  ["splinter", splinter],
  ["crumble", crumble],
  ["bell", shipsBell],
  ["fanfare", victory],
  ["sink", sink],
];
