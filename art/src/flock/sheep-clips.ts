import type { Triple } from "../maths.ts";
import { blink, bothSides, type Clip, during, type Pose, wave } from "../rig/clip.ts";
import { type Frame, gaitClip, stance } from "./quadruped.ts";

/** Starts with the head up, because the engine measures a model's height in this clip's first pose. */
function grazing(frame: Frame, phase: number): Pose {
  const down = during(phase, 0.04, 0.76, 0.1);
  const chew = wave(phase, 12);
  const glance = during(phase, 0.76, 0.98, 0.06);
  const twitch = (start: number): number => during(phase, start, start + 0.12) * wave(phase, 15, start);
  return {
    ...stance(frame, { move: [0, -0.035 * down + 0.004 * wave(phase, 3), 0], turn: [11 * down, 0, 0] }),
    Head: {
      turn: [down * (42 + 4 * chew), 10 * down * wave(phase, 2) + 25 * glance, 3 * chew * glance],
      move: [0, -0.1 * down, 0.05 * down],
    },
    Eyes: blink(during(phase, 0.84, 0.9)),
    Tail: { turn: [0, 35 * twitch(0.4), 0] },
    ...bothSides((side) => ({ Ear: { turn: [0, 0, side * (4 * down * chew + 28 * twitch(side > 0 ? 0.22 : 0.56))] } })),
  };
}

export function sheepClips(frame: Frame): Clip[] {
  const tail = (phase: number): Triple => [15 * wave(phase, 1, 0.1), 22 * wave(phase, 1, 0.3), 0];
  return [
    { name: "Idle", seconds: 5, frames: 72, loops: true, pose: (phase) => grazing(frame, phase) },
    gaitClip(frame, { name: "Walk", metresPerSecond: 1.2, seconds: 0.52, contact: 0.5, gallops: false, tail }),
    gaitClip(frame, { name: "Run", metresPerSecond: 4.5, seconds: 0.4, contact: 0.24, gallops: true, tail }),
  ];
}
