import type { Sound } from "../sound/synth.ts";
import { birds } from "./birds.ts";
import { breeze } from "./breeze.ts";
import { crickets } from "./crickets.ts";
import { gulls } from "./gulls.ts";
import { portal } from "./portal.ts";
import { waves } from "./waves.ts";

/** The loops of `isles`. Their peaks are set so that they sit together, under the other sounds, at equal volume. */
export const AMBIENCE: [name: string, build: () => Sound, rate: number, peakDecibels: number, maxKilobytes: number][] =
  [
    ["breeze", breeze, 12000, -12, 260],
    ["birds", birds, 11025, -14, 260],
    ["waves", waves, 12000, -12, 260],
    ["gulls", gulls, 10000, -14, 260],
    ["crickets", crickets, 12000, -17, 260],
    ["portal", portal, 12000, -15, 80],
  ];
