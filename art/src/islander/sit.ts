import { blink, bothSides, type Clip, during, type Pose, wave } from "../rig/clip.ts";

/** The hips stay where they are, because the engine lowers whoever sits. */
function sitting(phase: number): Pose {
  return {
    Spine: { turn: [-3 - wave(phase), 0, 0] },
    Head: { turn: [2 + wave(phase, 1, 0.1), 0, 0] },
    Eyes: blink(during(phase, 0.6, 0.75)),
    Cap: { turn: [4 + 6 * wave(phase, 2), 0, 0] },
    Scarf: { turn: [-12 + 8 * wave(phase, 2), -14, 0] },
    ScarfTip: { turn: [-10 + 14 * wave(phase, 2, 0.1), 0, 0] },
    ...bothSides((side) => ({
      Arm: { turn: [-55, -side * 14, -side * 12] },
      Forearm: { turn: [-32, 0, -side * 6] },
      Thigh: { turn: [-92, side * 6, 0] },
      Shin: { turn: [48, 0, 0] },
      Foot: { turn: [12, 0, 0] },
    })),
  };
}

export const sit: Clip = { name: "Sit", seconds: 2, frames: 12, loops: true, pose: sitting };
