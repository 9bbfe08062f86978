import { cyclic, ease, type Triple, vector } from "../maths.ts";
import type { BonePose, Pose } from "./clip.ts";

const REST: Required<BonePose> = { turn: [0, 0, 0], move: [0, 0, 0], scale: [1, 1, 1] };

/** What either pose leaves out is at rest. Angles mix one by one, so a limb can be steered the long way round. */
export function between(from: Pose, to: Pose, amount: number): Pose {
  const mixed = (bone: string): BonePose => {
    const used = Object.keys({ ...from[bone], ...to[bone] }) as (keyof BonePose)[];
    const value = (key: keyof BonePose): Triple =>
      vector(from[bone]?.[key] ?? REST[key])
        .lerp(vector(to[bone]?.[key] ?? REST[key]), amount)
        .toArray();
    return Object.fromEntries(used.map((key) => [key, value(key)]));
  };
  return Object.fromEntries(Object.keys({ ...from, ...to }).map((bone) => [bone, mixed(bone)]));
}

/** Eases from pose to pose, for clips that play once. The stops run from phase 0 to phase 1. */
export function sequence(phase: number, stops: readonly (readonly [phase: number, pose: Pose])[]): Pose {
  const next = stops.findIndex(([end], index) => index > 0 && end >= phase);
  const [[start, from], [end, to]] = [cyclic(stops, next - 1), cyclic(stops, next)];
  return between(from, to, ease(phase, start, end));
}
