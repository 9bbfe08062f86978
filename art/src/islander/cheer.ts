import { blink, bothSides, type Clip, during, type Pose, stretch, wave } from "../rig/clip.ts";
import { between } from "../rig/sequence.ts";
import { AT_EASE } from "./gestures.ts";
import { type Hips, reach } from "./legs.ts";
import { LEG } from "./skeleton.ts";

const HOP = 0.26;

/** Two hops, punching the air at the top of each. */
function cheering(phase: number): Pose {
  const arc = (start: number): number => Math.max(0, 1 - ((2 * (phase - start)) / HOP - 1) ** 2);
  const air = arc(0.16) + arc(0.56);
  const crouch = during(phase, 0, 0.19) + during(phase, 0.39, 0.59) + 0.7 * during(phase, 0.79, 1);
  const punch = (lag = 0): number => wave(phase, 2.5, 0.29 + lag);
  const hips: Hips = { move: [0, 0.24 * air - 0.11 * crouch - 0.005, 0], turn: [8 * crouch, 0, 0] };
  const raised: Pose = {
    Spine: { turn: [-4 - 5 * punch(), 0, 5 * wave(phase, 1.25, 0.29)], scale: stretch(0.05 * punch()) },
    Head: { turn: [-8 - 7 * punch(0.04), 0, 0] },
    Cap: { turn: [20 + 30 * punch(0.12), 0, 0] },
    Scarf: { turn: [-10 + 24 * punch(0.1), -14, 0] },
    ScarfTip: { turn: [28 * punch(0.16), 0, 0] },
    ...bothSides((side) => ({
      // Shrugged and stretched, to get the fists up beside so big a head.
      Arm: {
        turn: [0, -side * 18, side * (94 + 20 * punch())],
        move: [side * 0.05, 0.04 + 0.02 * punch(), 0.02],
        scale: [1.1, 1.2, 1.1],
      },
      Forearm: { turn: [0, 0, side * (32 - 24 * punch())] },
    })),
  };
  return {
    ...between(AT_EASE, raised, during(phase, 0.02, 1, 0.2)),
    Hips: hips,
    Eyes: blink(0.8 * during(phase, 0.14, 0.86, 0.06)),
    ...bothSides((side) =>
      reach(side, hips, {
        ankle: [side * (0.125 + 0.06 * air), LEG.ankle + 0.33 * air, -0.1 * air],
        pitch: 35 * air,
        yaw: side * 12,
      }),
    ),
  };
}

/** Named as Mixamo names every clip, so that the file stands in for a download from there. */
export const cheer: Clip = { name: "mixamo.com", seconds: 1.2, frames: 36, loops: false, pose: cheering };
