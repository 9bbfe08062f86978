import { MathUtils } from "three";
import { rotation, type Triple, vector } from "../maths.ts";
import type { Pose } from "../rig/clip.ts";
import { LEG } from "./skeleton.ts";

export interface Hips {
  move: Triple;
  turn: Triple;
}

export interface Foothold {
  /** The ankle, in model space. */
  ankle: Triple;
  /** Degrees; positive points the toes down. */
  pitch: number;
  yaw?: number;
}

/** Two-bone inverse kinematics, so planted feet stay put whatever the hips do. Thigh and shin are equally long. */
export function reach(side: number, hips: Hips, { ankle, pitch, yaw = 0 }: Foothold): Pose {
  const target = vector(ankle)
    .sub(vector(hips.move).add(vector([0, LEG.hip, 0])))
    .applyQuaternion(rotation(hips.turn).invert())
    .sub(vector([side * LEG.x, 0, 0]));
  const bend = MathUtils.radToDeg(Math.acos(Math.min(1, target.length() / (LEG.hip - LEG.ankle))));
  const swing = MathUtils.radToDeg(Math.atan2(-target.z, -target.y));
  const splay = MathUtils.radToDeg(Math.asin(target.x / target.length()));
  return {
    Thigh: { turn: [swing - bend, 0, splay] },
    Shin: { turn: [2 * bend, 0, 0] },
    Foot: { turn: [pitch - swing - bend - hips.turn[0], yaw, -splay - hips.turn[2]] },
  };
}
