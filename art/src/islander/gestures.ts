import { bothSides, type Clip, during, type Pose, wave } from "../rig/clip.ts";
import { between, sequence } from "../rig/sequence.ts";

/** The middle of the idle clip, from the spine up. Gestures start and end here, and leave the legs to the gait. */
export const AT_EASE: Pose = {
  Spine: { turn: [-1.5, 0, 0] },
  Head: { turn: [0, 0, 0] },
  Cap: { turn: [-6, 0, 0] },
  Scarf: { turn: [-32, -14, 0] },
  ScarfTip: { turn: [-26, 0, 0] },
  ...bothSides((side) => ({ Arm: { turn: [2, 0, 0] }, Forearm: { turn: [-16, 0, -side * 5] } })),
};

const WOUND_UP: Pose = {
  ...AT_EASE,
  Spine: { turn: [-12, -38, -8] },
  Head: { turn: [6, 32, -4] },
  ArmR: { turn: [-25, -15, -92], move: [-0.04, 0.04, 0] },
  ForearmR: { turn: [-15, 0, -55] },
  ArmL: { turn: [-70, 30, 0] },
};

/** The arms are too short to clear the head, so the body leans away and the arm stretches. */
const LETTING_GO: Pose = {
  ...AT_EASE,
  Spine: { turn: [10, 18, -14] },
  Head: { turn: [-8, -16, -4] },
  Cap: { turn: [25, 20, 0] },
  ArmR: { turn: [25, 35, -112], move: [-0.05, 0.06, 0.04], scale: [1.1, 1.2, 1.1] },
  ForearmR: { turn: [0, 0, -8] },
  ArmL: { turn: [0, 0, 14] },
  ForearmL: { turn: [-60, 0, 0] },
};

const FOLLOWING_THROUGH: Pose = {
  ...AT_EASE,
  Spine: { turn: [22, 34, 0] },
  Head: { turn: [-18, -28, 0] },
  Cap: { turn: [45, -15, 0] },
  Scarf: { turn: [5, 0, 0] },
  ArmR: { turn: [0, 82, -52], move: [0, 0, 0.05] },
  ForearmR: { turn: [-12, 0, 10] },
  ArmL: { turn: [40, 0, 14] },
  ForearmL: { turn: [-50, 0, 0] },
};

function throwing(phase: number): Pose {
  return sequence(phase, [
    [0, AT_EASE],
    [0.28, WOUND_UP],
    [0.45, LETTING_GO],
    [0.62, FOLLOWING_THROUGH],
    [1, AT_EASE],
  ]);
}

function waving(phase: number): Pose {
  const swing = (lag = 0): number => wave(phase, 4, 0.25 + lag);
  const raised: Pose = {
    ...AT_EASE,
    Spine: { turn: [-3, 8, -9 - 1.5 * swing()] },
    Head: { turn: [-5, -6, -9 - 2 * swing(0.04)] },
    Cap: { turn: [0, 12 * swing(0.08), 0] },
    ArmR: { turn: [0, 18, -92 - 9 * swing()], move: [-0.04, 0.04, 0.02], scale: [1.1, 1.15, 1.1] },
    ForearmR: { turn: [0, 0, -26 - 30 * swing(0.03)] },
    ArmL: { turn: [6, 0, 14] },
  };
  return between(AT_EASE, raised, during(phase, 0, 1, 0.18));
}

export const overarmThrow: Clip = { name: "Throw", seconds: 0.45, frames: 18, loops: false, pose: throwing };
export const greeting: Clip = { name: "Wave", seconds: 1.2, frames: 36, loops: false, pose: waving };
