import { blink, bothSides, type Clip, during, type Pose, stretch, wave } from "../rig/clip.ts";
import { type Hips, reach } from "./legs.ts";
import { LEG } from "./skeleton.ts";

function standing(phase: number): Pose {
  const breath = (lag = 0): number => wave(phase, 2, 0.2 + lag);
  const shift = (lag = 0): number => wave(phase, 1, 0.25 + lag);
  const hips: Hips = {
    move: [0.024 * shift(), -0.009 + 0.004 * breath(), 0],
    turn: [0, 3 * shift(0.1), 2.5 * shift()],
  };
  return {
    Hips: hips,
    Spine: { turn: [-1.5 - 1.5 * breath(), 0, -4 * shift(0.04)], scale: stretch(0.014 * breath()) },
    Head: { turn: [1.5 * breath(0.07), 6 * shift(0.2), 4 * shift(0.1)] },
    Eyes: blink(during(phase, 0.6, 0.65)),
    Cap: { turn: [-6 + 4 * breath(0.14), 9 * shift(0.2), 0] },
    Pack: { turn: [1 + breath(0.1), 0, 2 * shift(0.15)] },
    Scarf: { turn: [-32 + 5 * wave(phase, 3), -14, 0] },
    ScarfTip: { turn: [-26 + 10 * wave(phase, 3, 0.08), 0, 0] },
    ...bothSides((side) => ({
      ...reach(side, hips, { ankle: [side * 0.125, LEG.ankle, side * 0.015], pitch: 0, yaw: side * 12 }),
      Arm: { turn: [2 + side * 3 * shift(0.15), 0, side * 2.5 * breath(0.05)] },
      Forearm: { turn: [-16 - 4 * breath(0.1), 0, -side * 5] },
    })),
  };
}

export const idle: Clip = { name: "Idle", seconds: 4, frames: 40, loops: true, pose: standing };
