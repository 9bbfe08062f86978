import { MathUtils } from "three";
import { bothSides, type Clip, curve, type Pose, stretch, wave } from "../rig/clip.ts";
import { type Foothold, type Hips, reach } from "./legs.ts";
import { LEG } from "./skeleton.ts";

interface Gait {
  name: string;
  metresPerSecond: number;
  /** For two steps. */
  seconds: number;
  /** The share of the cycle that each foot spends on the ground. */
  contact: number;
  /** 0 for a jog, 1 for a sprint. */
  effort: number;
}

/** The foot lands at phase 0 and, while planted, travels backwards at exactly the gait's speed. */
function foothold({ metresPerSecond, seconds, contact, effort }: Gait, side: number, phase: number): Foothold {
  const travel = metresPerSecond * seconds * contact;
  const landing = travel * 0.44;
  const liftOff = landing - travel;
  const ahead = curve(phase, [
    [0, landing],
    [contact / 2, landing - travel / 2],
    [contact, liftOff],
    [contact + 0.12, liftOff - 0.1 - 0.04 * effort],
    [0.52, -0.24],
    [0.7, 0.12],
    [0.88, landing + 0.11 + 0.04 * effort],
  ]);
  const lift = curve(phase, [
    [0, 0.012],
    [contact / 2, 0],
    [contact, 0.07],
    [contact + 0.14, 0.27 + 0.08 * effort],
    [0.52, 0.3 + 0.08 * effort],
    [0.7, 0.2 + 0.08 * effort],
    [0.88, 0.14 + 0.06 * effort],
  ]);
  const pitch = curve(phase, [
    [0, -10],
    [contact / 2, 0],
    [contact, 35],
    [0.45, 105],
    [0.7, 35],
    [0.88, -22],
  ]);
  return {
    ankle: [
      side * LEG.x * 0.9,
      LEG.ankle + Math.max(0, lift),
      phase < contact ? landing - (travel * phase) / contact : ahead,
    ],
    pitch,
  };
}

function stride(gait: Gait, phase: number): Pose {
  const byEffort = (jog: number, sprint: number): number => MathUtils.lerp(jog, sprint, gait.effort);
  /** 1 at the bottom of each step; loose parts pass a lag so that they follow through. */
  const dip = (lag = 0): number => wave(phase, 2, gait.contact / 2 + lag);
  /** 1 when the left leg is furthest forward. */
  const twist = (lag = 0): number => wave(phase, 1, 0.88 + lag);
  const sway = wave(phase, 1, gait.contact / 2);
  const lean = byEffort(5, 13);
  const hips: Hips = {
    move: [0.012 * sway, byEffort(-0.028, -0.04) - 0.045 * dip(), 0],
    turn: [lean, -9 * twist(), 2.5 * sway],
  };
  return {
    Hips: hips,
    Spine: { turn: [lean + 2.5 * dip(0.04), byEffort(19, 24) * twist(), -4 * sway], scale: stretch(-0.04 * dip(0.02)) },
    Head: { turn: [-1.6 * lean + 3 * dip(0.1), byEffort(-8, -12) * twist(), 2.5 * wave(phase, 1, 0.2)] },
    Cap: { turn: [byEffort(12, 28) - 20 * dip(0.13), 14 * twist(0.2), 0] },
    Pack: { turn: [9 - 8 * dip(0.12), 0, 6 * twist(0.15)], move: [0, -0.016 * dip(0.09), 0] },
    Scarf: { turn: [byEffort(4, 0) - 13 * dip(0.12), -8 * twist(0.1), 0] },
    ScarfTip: { turn: [6 - 28 * dip(0.24), 14 * twist(0.3), 0] },
    ...bothSides((side) => ({
      ...reach(side, hips, foothold(gait, side, (phase + (side > 0 ? 0 : 0.5)) % 1)),
      Arm: { turn: [6 + side * byEffort(42, 62) * twist(0.02), 0, side * (3 - 4 * dip(0.06))] },
      Forearm: { turn: [byEffort(-68, -78) + side * 20 * twist(0.09), 0, -side * 12] },
    })),
  };
}

const GAITS: Gait[] = [
  { name: "Walk", metresPerSecond: 4, seconds: 0.56, contact: 0.22, effort: 0 },
  { name: "Run", metresPerSecond: 7.5, seconds: 0.46, contact: 0.16, effort: 1 },
];

export const gaits = GAITS.map(
  (gait): Clip => ({
    name: gait.name,
    seconds: gait.seconds,
    frames: 26,
    loops: true,
    pose: (phase) => stride(gait, phase),
  }),
);
