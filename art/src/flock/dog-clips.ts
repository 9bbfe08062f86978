import type { Triple } from "../maths.ts";
import { blink, bothSides, type Clip, during, type Pose, wave } from "../rig/clip.ts";
import { type Frame, gaitClip, stance } from "./quadruped.ts";

/** Pants, wags, and cocks its head. */
function waiting(frame: Frame, phase: number): Pose {
  const pant = wave(phase, 8);
  const cocked = during(phase, 0.3, 0.75, 0.1);
  return {
    ...stance(frame, { move: [0, 0.004 * (pant - 1), 0], turn: [0, 2 * wave(phase, 8, 0.04), 0] }),
    Head: { turn: [2 * pant - 8 * cocked, 14 * cocked, -20 * cocked] },
    Eyes: blink(during(phase, 0.84, 0.92)),
    Tail: { turn: [10, 35 * pant, 0] },
    ...bothSides((side) => ({ Ear: { turn: [3 * pant, 0, (side - 0.5) * 14 * cocked] } })),
  };
}

export function dogClips(frame: Frame): Clip[] {
  const wagging = (phase: number): Triple => [5, 25 * wave(phase, 1, 0.2), 0];
  const streaming = (phase: number): Triple => [-22 + 16 * wave(phase, 1, 0.1), 0, 0];
  return [
    { name: "Idle", seconds: 3, frames: 64, loops: true, pose: (phase) => waiting(frame, phase) },
    gaitClip(frame, { name: "Walk", metresPerSecond: 2, seconds: 0.36, contact: 0.38, gallops: false, tail: wagging }),
    gaitClip(frame, {
      name: "Run",
      metresPerSecond: 6.5,
      seconds: 0.34,
      contact: 0.17,
      gallops: true,
      tail: streaming,
    }),
  ];
}
