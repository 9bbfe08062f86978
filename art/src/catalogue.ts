import type { Color } from "three";
import { cave } from "./cave/cave.ts";
import * as cutouts from "./cutout/avatars.ts";
import { kite } from "./cutout/kite.ts";
import type { Puppet } from "./cutout/puppet.ts";
import { child, fishmonger, harbourMaster } from "./cutout/townsfolk.ts";
import { crook } from "./farm/crook.ts";
import { fence } from "./farm/fence.ts";
import { hay } from "./farm/hay.ts";
import { stall } from "./farm/stall.ts";
import { dog } from "./flock/dog.ts";
import { sheep } from "./flock/sheep.ts";
import { beep, kick, peaWhistle, rev, sizzle } from "./games/sounds.ts";
import { botanist } from "./islander/botanist.ts";
import { captain } from "./islander/captain.ts";
import { cheerAlone, islander } from "./islander/islander.ts";
import { sailor } from "./islander/sailor.ts";
import type { Model } from "./model.ts";
import type { Picture } from "./output/picture.ts";
import { palette } from "./palette.ts";
import { lookout } from "./props/lookout.ts";
import { bush, flowers, grass } from "./props/plants.ts";
import { boulder, rock } from "./props/rocks.ts";
import { crown, gem } from "./props/treasure.ts";
import { birch, oak, pine } from "./props/trees.ts";
import { wall } from "./props/wall.ts";
import { rabbit } from "./rabbit/rabbit.ts";
import { igloo } from "./snow/igloo.ts";
import { snowyPine } from "./snow/pine.ts";
import { snowball, snowPile } from "./snow/snowballs.ts";
import { snowman } from "./snow/snowman.ts";
import { snowWall } from "./snow/wall.ts";
import { baa, horn, whistle } from "./sound/calls.ts";
import { coin, fanfare, sparkle } from "./sound/chimes.ts";
import { boing, splat, whoosh } from "./sound/motion.ts";
import { splash } from "./sound/sea.ts";
import type { Sound } from "./sound/synth.ts";
import { clouds, isles, moorings } from "./street/distance.ts";
import { foreground } from "./street/foreground.ts";
import { fronts } from "./street/fronts.ts";
import { quay, water } from "./street/quay.ts";
import { town } from "./street/town.ts";
import { GRASS, groundDetail, SNOW } from "./terrain/ground-detail.ts";
import { hills } from "./terrain/hills.ts";
import { meadow } from "./terrain/meadow.ts";
import { valley } from "./terrain/valley.ts";

export type World =
  "isles" | "starter" | "snowball" | "herding" | "course" | "football" | "karts" | "dungeon" | "homes" | "gallery";

const GREEN: World[] = ["isles", "starter", "herding"];

export const MODELS: [path: string, build: () => Model, maxTriangles: number, maxKilobytes: number, to: World[]][] = [
  [
    "models/islander",
    islander,
    1400,
    120,
    [...GREEN, "snowball", "course", "football", "karts", "dungeon", "homes", "gallery"],
  ],
  ["models/captain", captain, 1500, 120, ["isles", "dungeon"]],
  ["models/sailor", sailor, 1500, 120, ["isles"]],
  ["models/botanist", botanist, 1500, 120, ["isles"]],
  ["clips/cheer", cheerAlone, 0, 20, ["starter", "herding", "course", "football"]],
  ["models/rabbit", rabbit, 600, 120, ["isles", "starter"]],
  ["models/oak", oak, 260, 30, [...GREEN, "football", "karts", "homes"]],
  ["models/pine", pine, 260, 30, ["isles", "starter"]],
  ["models/birch", birch, 260, 30, ["isles"]],
  ["models/rock", rock, 80, 30, GREEN],
  ["models/boulder", boulder, 80, 30, ["isles"]],
  ["models/bush", bush, 100, 30, [...GREEN, "course", "homes"]],
  ["models/flowers", flowers, 90, 30, [...GREEN, "homes"]],
  ["models/grass", grass, 24, 30, ["isles"]],
  ["models/wall", wall, 450, 30, ["isles"]],
  // A one-off landmark of some 200 stones, which cannot fit the size of a scattered prop.
  ["models/lookout", lookout, 2500, 85, ["isles"]],

  ["models/gem", gem, 80, 10, ["starter", "dungeon"]],
  ["models/crown", crown, 320, 20, ["starter", "dungeon"]],
  // A whole level.
  ["models/cave", cave, 3200, 200, ["starter"]],

  ["models/pine", snowyPine, 360, 30, ["snowball"]],
  ["models/snowman", snowman, 800, 30, ["snowball"]],
  ["models/snow-wall", snowWall, 650, 30, ["snowball"]],
  ["models/igloo", igloo, 1000, 40, ["snowball"]],
  ["models/snow-pile", snowPile, 900, 30, ["snowball"]],
  ["models/snowball", snowball, 80, 5, ["snowball"]],

  ["models/sheep", sheep, 1100, 80, ["herding"]],
  ["models/dog", dog, 900, 80, ["herding"]],
  ["models/fence", fence, 150, 15, ["herding", "homes"]],
  ["models/stall", stall, 1200, 60, ["herding", "homes"]],
  ["models/hay", hay, 450, 30, ["herding"]],
  ["models/crook", crook, 250, 10, ["herding"]],
];

/** `tint` stands in for the colour that the engine gives each player. */
export const PORTRAITS: [name: string, build: () => Model, tint: Color, to: World[]][] = [
  ["islander", islander, palette.lagoon, ["isles"]],
  ["captain", captain, palette.coral, ["isles"]],
  ["sailor", sailor, palette.cornflower, ["isles"]],
  ["botanist", botanist, palette.violet, ["isles"]],
];

export const IMAGES: [name: string, build: () => Uint8Array, maxKilobytes: number, to: World[]][] = [
  ["meadow", meadow, 300, ["isles"]],
  ["hills", hills, 30, ["starter", "karts"]],
  ["valley", valley, 30, ["snowball"]],
  ["grass", () => groundDetail(GRASS), 40, [...GREEN, "karts"]],
  ["snow", () => groundDetail(SNOW), 40, ["snowball"]],
];

/** The cut-out figures of the street, which only `isles` has. */
export const PUPPETS: [name: string, build: () => Puppet][] = [
  ["islander", cutouts.islander],
  ["captain", cutouts.captain],
  ["sailor", cutouts.sailor],
  ["botanist", cutouts.botanist],
  ["fishmonger", fishmonger],
  ["harbour-master", harbourMaster],
  ["child", child],
  ["kite", kite],
];

/** The street's layers, from back to front. */
export const LAYERS: [name: string, build: () => Picture, maxKilobytes: number][] = [
  ["clouds", clouds, 30],
  ["isles", isles, 30],
  ["town", town, 60],
  ["moorings", moorings, 50],
  ["quay", quay, 80],
  ["gate", () => fronts(0), 140],
  ["market", () => fronts(1), 140],
  ["harbour", () => fronts(2), 140],
  ["pier", () => fronts(3), 100],
  ["water", water, 30],
  ["foreground", foreground, 30],
];

export const SOUNDS: [name: string, build: () => Sound, to: World[]][] = [
  ["gem", sparkle, ["starter"]],
  ["cheer", fanfare, ["starter", "course", "karts"]],
  ["boing", boing, ["starter", "course"]],
  ["throw", whoosh, ["snowball"]],
  ["splat", splat, ["snowball"]],
  ["horn", horn, ["snowball"]],
  ["baa", baa, ["herding"]],
  ["whistle", whistle, ["herding"]],
  ["coin", coin, ["herding", "homes"]],
  ["chime", coin, ["course", "karts"]],
  ["splash", splash, ["course"]],
  ["sizzle", sizzle, ["course"]],
  ["clunk", kick, ["course", "karts"]],
  ["kick", kick, ["football"]],
  ["whistle", peaWhistle, ["football"]],
  ["beep", beep, ["karts"]],
  ["rev", rev, ["karts"]],
  ["fanfare", fanfare, ["dungeon"]],
];
