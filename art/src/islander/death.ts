import { MathUtils } from "three";
import { ease } from "../maths.ts";
import { blink, bothSides, type Clip, during, type Pose } from "../rig/clip.ts";
import { sequence } from "../rig/sequence.ts";
import { AT_EASE } from "./gestures.ts";
import { LEG } from "./skeleton.ts";

const LANDING = 0.55;
const LYING_HEIGHT = 0.17;

const STARTLED: Pose = {
  Spine: { turn: [6, 0, 0] },
  Head: { turn: [12, 0, 0] },
  Cap: { turn: [40, 0, 0] },
  ...bothSides((side) => ({
    Arm: { turn: [0, -side * 55, side * 70] },
    Thigh: { turn: [-18 + side * 14, 0, side * 8] },
    Shin: { turn: [25, 0, 0] },
  })),
};

/** The pack squashes, and the cap and scarf fold aside, or they would prop the body off the ground. */
const SPRAWLED: Pose = {
  Spine: { turn: [4, 0, 0] },
  Head: { turn: [6, 16, 0] },
  Cap: { turn: [70, -35, 0] },
  Pack: { scale: [1.1, 1, 0.4] },
  Scarf: { turn: [0, -55, 0] },
  ScarfTip: { turn: [0, -10, 0] },
  ...bothSides((side) => ({
    Arm: { turn: [0, side * 22, side * 62] },
    Forearm: { turn: [0, 0, side * 22] },
    Thigh: { turn: [6, 0, side * 18] },
    Foot: { turn: [8, side * 22, 0] },
  })),
};

const BOUNCING: Pose = {
  ...SPRAWLED,
  Head: { turn: [18, 4, 0] },
  ...bothSides((side) => ({
    Arm: { turn: [0, -side * 25, side * 70] },
    Thigh: { turn: [-68 + side * 10, 0, side * 14] },
    Shin: { turn: [12, 0, 0] },
  })),
};

function toppling(phase: number): Pose {
  const flight = Math.min(phase / LANDING, 1);
  // Not eased, so that the body hits the ground at full speed.
  const height = MathUtils.lerp(LEG.hip, LYING_HEIGHT, flight) + 1.5 * flight * (1 - flight);
  const bounce = 0.08 * during(phase, LANDING, 0.85);
  return {
    ...sequence(phase, [
      [0, AT_EASE],
      [0.22, STARTLED],
      [0.68, BOUNCING],
      [0.95, SPRAWLED],
      [1, SPRAWLED],
    ]),
    Hips: { turn: [-90 * flight ** 1.3, 0, 0], move: [0, height + bounce - LEG.hip, 0] },
    Eyes: blink(ease(phase, LANDING - 0.1, LANDING)),
  };
}

export const death: Clip = { name: "Death", seconds: 0.7, frames: 20, loops: false, pose: toppling };
