import { MathUtils } from "three";
import { ease } from "../maths.ts";
import { bothSides, type Clip, during, type Pose, stretch, wave } from "../rig/clip.ts";

/** The body has already left the ground, so this snaps out of a slight crouch into a stretch and settles in a leap. */
function leaping(phase: number): Pose {
  const launch = ease(phase, 0, 0.4);
  const tuck = ease(phase, 0.15, 0.95);
  const drag = during(phase, 0, 1);
  const towards = (crouched: number, stretched: number, held: number): number =>
    MathUtils.lerp(MathUtils.lerp(crouched, stretched, launch), held, tuck);
  return {
    Hips: {
      move: [0, towards(-0.04, 0.08, 0.03), 0],
      turn: [towards(10, 0, 2), -8 * tuck, 0],
      scale: stretch(towards(-0.08, 0.13, 0.01)),
    },
    Spine: { turn: [towards(8, -8, 0), 12 * tuck, -5 * tuck] },
    Head: { turn: [towards(-10, -12, -7), -4 * tuck, -4 * tuck] },
    Cap: { turn: [-35 * drag + 8 * tuck, 0, 0] },
    Pack: { turn: [10 * tuck, 0, 0], move: [0, -0.035 * drag, 0] },
    Scarf: { turn: [-15 - 25 * drag, 0, 0] },
    ScarfTip: { turn: [-30 * drag, 0, 0] },
    ArmL: { turn: [towards(25, 35, 42), 0, 24 * launch] },
    ForearmL: { turn: [towards(-40, -15, -35), 0, 0] },
    ArmR: { turn: [towards(15, -120, -110), -30 * launch, -26 * launch] },
    ForearmR: { turn: [towards(-60, -12, -22), 0, 0] },
    ThighL: { turn: [towards(-35, -15, -72), 0, 5] },
    ShinL: { turn: [towards(50, 20, 88), 0, 0] },
    FootL: { turn: [towards(-20, 40, 8), 0, 0] },
    ThighR: { turn: [towards(-25, 12, 18), 0, -4] },
    ShinR: { turn: [towards(45, 2, 42), 0, 0] },
    FootR: { turn: [towards(-20, 50, 35), 0, 0] },
  };
}

function falling(phase: number): Pose {
  return {
    Hips: { turn: [5, 4 * wave(phase), 2 * wave(phase, 1, 0.25)] },
    Spine: { turn: [-3, -6 * wave(phase), 0] },
    Head: { turn: [9 + 2 * wave(phase, 2), 0, 3 * wave(phase, 1, 0.3)] },
    Cap: { turn: [55 + 12 * wave(phase, 2, 0.1), 12 * wave(phase), 0] },
    Pack: { turn: [20 + 4 * wave(phase, 2, 0.15), 0, 0] },
    Scarf: { turn: [38 + 10 * wave(phase, 3), -15, 0] },
    ScarfTip: { turn: [22 + 24 * wave(phase, 3, 0.1), 0, 0] },
    ...bothSides((side) => ({
      Arm: { turn: [0, 20 * wave(phase, 1, 0.1), side * 72 + 13 * wave(phase, 1, 0.35)] },
      Forearm: { turn: [-15, 0, side * 22 + 16 * wave(phase, 1, 0.48)] },
      Thigh: { turn: [-22 - side * 24 * wave(phase), 0, side * 9] },
      Shin: { turn: [42 + side * 24 * wave(phase, 1, 0.8), 0, 0] },
      Foot: { turn: [15 + side * 12 * wave(phase, 1, 0.9), 0, 0] },
    })),
  };
}

export const jump: Clip = { name: "Jump", seconds: 0.35, frames: 10, loops: false, pose: leaping };
export const fall: Clip = { name: "Fall", seconds: 0.7, frames: 18, loops: true, pose: falling };
