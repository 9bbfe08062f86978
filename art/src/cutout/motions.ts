import { ease, TAU } from "../maths.ts";
import type { Motion, Pose } from "./puppet.ts";

export const THIGH = 32;
export const SHIN = 28;

const sin = (turns: number): number => Math.sin(turns * TAU);
const cos = (turns: number): number => Math.cos(turns * TAU);

type Turns = Pose["turn"];

/** Positive angles swing a hanging limb backwards. */
const leg = (side: string, thigh: number, knee: number, toe: number): Turns => ({
  [`thigh_${side}`]: thigh,
  [`shin_${side}`]: knee,
  [`foot_${side}`]: toe - thigh - knee,
});
const arm = (side: string, shoulder: number, elbow: number): Turns => ({
  [`arm_${side}`]: shoulder,
  [`forearm_${side}`]: elbow,
});

/** How far the hips must sink to keep the lower foot on the ground. */
function sink(turn: Turns): number {
  const reaches = ["near", "far"].map((side) => {
    const [thigh = 0, knee = 0, foot = 0] = ["thigh", "shin", "foot"].map(
      (bone) => (turn[`${bone}_${side}`] ?? 0) / 360,
    );
    const toe = 12 * Math.max(0, sin(thigh + knee + foot));
    return THIGH * cos(thigh) + SHIN * cos(thigh + knee) + toe;
  });
  return THIGH + SHIN - Math.max(...reaches);
}

function idle(phase: number): Pose {
  const breath = phase * 2;
  const turn = {
    torso: sin(breath - 0.1),
    head: 2 * sin(phase) - sin(breath - 0.2),
    hair: 4 * sin(breath - 0.3),
    tail: 3 + 4 * sin(breath - 0.35),
    ...arm("near", 9 + 2.5 * sin(breath - 0.15), -14),
    ...arm("far", -10 - 2.5 * sin(breath - 0.15), -14),
  };
  return { turn, shift: { torso: [0, 1.2 - 1.2 * cos(breath)] } };
}

/** `effort` is 0 for a walk and 1 for a run. */
function gait(phase: number, effort: number): Pose {
  const limbs = (side: string, at: number): Turns => {
    const recovery = Math.max(0, cos(at - 0.66));
    const thigh = -(38 + 14 * effort) * cos(at + 0.03) - 12 - 6 * effort;
    return {
      ...leg(
        side,
        thigh,
        12 + (68 + 32 * effort) * recovery ** 1.5,
        (55 + 30 * effort) * Math.max(0, cos(at - 0.6)) ** 2 - 18 * Math.max(0, cos(at)) ** 2,
      ),
      ...arm(side, (38 + 20 * effort) * cos(at), -36 - 44 * effort + 14 * cos(at)),
    };
  };
  const turn = {
    ...limbs("near", phase),
    ...limbs("far", phase + 0.5),
    torso: 5 + 10 * effort + 1.5 * sin(2 * phase),
    head: -3 - 6 * effort + 2 * sin(2 * phase - 0.15),
    hair: 10 + 14 * effort + 9 * sin(2 * phase - 0.3),
    tail: 16 + 22 * effort + 10 * sin(2 * phase - 0.35),
  };
  // Legs this short cover the ground only by leaving it between steps.
  const flight = (7 + 9 * effort) * (0.5 + 0.5 * cos(2 * phase + 0.08)) ** 2;
  return { turn, shift: { hips: [0, sink(turn) - flight] } };
}

function jump(phase: number): Pose {
  const up = 1 - (1 - phase) ** 3;
  const turn = {
    ...leg("near", 6 + 16 * up, 8 + 28 * up, 60 * up),
    ...leg("far", -20 - 48 * up, 25 + 60 * up, 22 * up),
    ...arm("near", 15 + 45 * up, -30),
    ...arm("far", -40 - 65 * up, -28),
    torso: 4 - 6 * up,
    head: -7 * up,
    hair: -12 * up,
    tail: -6 * up,
  };
  return { turn };
}

function fall(phase: number): Pose {
  const turn = {
    ...leg("near", 4 + 7 * sin(phase), 34, 40),
    ...leg("far", -34 - 7 * sin(phase), 30, 10),
    ...arm("near", 82 + 9 * sin(phase), 18),
    ...arm("far", -90 + 9 * sin(phase), -20),
    torso: 3,
    head: 6,
    hair: 38 + 7 * sin(2 * phase),
    tail: 52 + 9 * sin(2 * phase + 0.2),
  };
  return { turn };
}

/** With the far arm, since the near one would cross the face. */
function wave(phase: number): Pose {
  const up = ease(phase, 0, 0.2) * ease(phase, 1, 0.8);
  const turn = {
    ...arm("near", 9 + 8 * up, -14),
    ...arm("far", -10 - 84 * up, -14 - up * (20 + 28 * sin(3 * phase))),
    torso: -4 * up,
    head: -8 * up,
    hair: 6 * up * sin(3 * phase),
    tail: 3,
  };
  return { turn, shift: { arm_far: [7 * up, 0] } };
}

export const MOTIONS: Motion[] = [
  { name: "idle", frames: 112, step: 7, loops: true, pose: idle, blinks: [[70, 74]] },
  { name: "walk", frames: 14, step: 1, loops: true, pose: (phase) => gait(phase, 0) },
  { name: "run", frames: 12, step: 1, loops: true, pose: (phase) => gait(phase, 1) },
  { name: "jump", frames: 10, step: 2, loops: false, pose: jump },
  { name: "fall", frames: 16, step: 2, loops: true, pose: fall },
  { name: "wave", frames: 36, step: 2, loops: false, pose: wave, blinks: [[8, 26]] },
];
