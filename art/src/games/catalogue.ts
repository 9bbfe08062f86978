import type { World } from "../catalogue.ts";
import type { Model } from "../model.ts";
import type { Sound } from "../sound/synth.ts";
import * as course from "./course.ts";
import * as football from "./football.ts";
import * as karts from "./karts.ts";
import { crowd, roar, surf } from "./sounds.ts";

export const GAME_MODELS: [
  path: string,
  build: () => Model,
  maxTriangles: number,
  maxKilobytes: number,
  to: World[],
][] = [
  ["models/stack", course.stack, 200, 10, ["course"]],
  ["models/start", course.startArch, 900, 20, ["course"]],
  ["models/finish", course.finishArch, 900, 20, ["course"]],
  ["models/flag", course.flag, 150, 5, ["course"]],
  ["models/swing", course.swing, 100, 5, ["course"]],
  ["models/conveyor", course.conveyor, 50, 5, ["course"]],
  ["models/lava", course.lava, 80, 5, ["course"]],
  ["models/ladder", course.ladder, 200, 5, ["course"]],
  ["models/trampoline", course.trampoline, 200, 5, ["course"]],
  ["models/sweeper", course.sweeper, 200, 8, ["course"]],
  ["models/lever", course.lever, 120, 5, ["course"]],
  ["models/trophy", course.trophy, 200, 5, ["course"]],

  ["models/ball", football.ball, 120, 8, ["course", "football", "isles"]],
  ["models/pitch", football.pitch, 150, 8, ["football"]],
  ["models/goal", football.goal, 400, 10, ["football"]],
  ["models/red-stand", football.redStand, 1500, 35, ["football", "karts"]],
  ["models/blue-stand", football.blueStand, 1500, 35, ["football"]],
  ["models/floodlight", football.floodlight, 120, 5, ["football"]],

  ["models/kart", karts.kart, 1000, 20, ["karts", "isles"]],
  ["models/track", karts.track, 5200, 110, ["karts"]],
  ["models/gantry", karts.gantry, 600, 20, ["karts"]],
  ["models/boost", karts.boostPad, 50, 5, ["karts"]],
  ["models/ramp", karts.ramp, 50, 5, ["karts"]],
  ["models/cone", karts.cone, 80, 5, ["karts"]],
  ["models/left", karts.leftSign, 50, 5, ["karts"]],
  ["models/right", karts.rightSign, 50, 5, ["karts"]],
  ["models/balloon", karts.balloon, 200, 5, ["karts"]],
];

/** Long sounds with little treble, which are kept small by a low sample rate. */
export const MURMUR_RATE = 6000;
export const MURMURS: [name: string, build: () => Sound, loops: boolean, peakDecibels: number, to: World[]][] = [
  ["surf", surf, true, -14, ["course"]],
  ["crowd", crowd, true, -14, ["football", "karts"]],
  ["roar", roar, false, -3, ["football"]],
];
