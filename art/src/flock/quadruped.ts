import { MathUtils } from "three";
import { ease, rotation, type Triple, vector } from "../maths.ts";
import { bothSides, type Clip, type Pose, wave } from "../rig/clip.ts";
import { type Bone, symmetric } from "../rig/skeleton.ts";

/** The joints of a four-legged animal, in model space; paired ones are on its left. */
export type Frame = Readonly<Record<"body" | "neck" | "eyes" | "ear" | "tail" | "shoulder" | "hip", Triple>>;

export function quadrupedBones(frame: Frame): Bone[] {
  return symmetric([
    { name: "Body", origin: frame.body },
    { name: "Head", parent: "Body", origin: frame.neck },
    { name: "Eyes", parent: "Head", origin: frame.eyes },
    { name: "EarL", parent: "Head", origin: frame.ear },
    { name: "Tail", parent: "Body", origin: frame.tail },
    { name: "ForelegL", parent: "Body", origin: frame.shoulder },
    { name: "HindLegL", parent: "Body", origin: frame.hip },
  ]);
}

interface Trunk {
  move: Triple;
  turn: Triple;
}

/** How far a foot is from where it rests. */
type Step = (side: number, isFore: boolean) => Triple;

/** Poses the body and legs. A leg is too short to need a knee: it points at its foot and stretches to reach. */
export function stance(frame: Frame, trunk: Trunk, step: Step = () => [0, 0, 0]): Pose {
  const leg = (side: number, isFore: boolean): Pose[string] => {
    const [x, y, z] = isFore ? frame.shoulder : frame.hip;
    const foot = vector([side * x, 0, z])
      .add(vector(step(side, isFore)))
      .sub(vector(frame.body).add(vector(trunk.move)))
      .applyQuaternion(rotation(trunk.turn).invert())
      .sub(vector([side * x, y, z]).sub(vector(frame.body)));
    const swing = MathUtils.radToDeg(Math.atan2(-foot.z, -foot.y));
    const splay = MathUtils.radToDeg(Math.asin(foot.x / foot.length()));
    return { turn: [swing, 0, splay], scale: [1, foot.length() / y, 1] };
  };
  return { Body: trunk, ...bothSides((side) => ({ Foreleg: leg(side, true), HindLeg: leg(side, false) })) };
}

export interface Gait {
  name: string;
  metresPerSecond: number;
  seconds: number;
  /** The share of the cycle that each foot spends on the ground. */
  contact: number;
  /** A gallop lands the fore feet and then the hind; a trot lands diagonal pairs. */
  gallops: boolean;
  tail(phase: number): Triple;
}

function stride(frame: Frame, gait: Gait, phase: number): Pose {
  const { metresPerSecond, seconds, contact, gallops } = gait;
  const legLength = frame.hip[1];
  const travel = metresPerSecond * seconds * contact;
  const step: Step = (side, isFore) => {
    const landing = gallops ? (isFore ? 0 : 0.42) + side * 0.04 : side > 0 === isFore ? 0 : 0.5;
    const own = MathUtils.euclideanModulo(phase - landing, 1);
    if (own < contact) return [0, 0, travel * (0.5 - own / contact)];
    const lift = Math.sin((Math.PI * (own - contact)) / (1 - contact)) * legLength * (gallops ? 0.5 : 0.22);
    return [0, lift, travel * (ease(own, contact + 0.05, 0.92) - 0.5)];
  };
  /** 1 at the top of each bound; loose parts pass a lag so that they follow through. */
  const rise = (lag = 0): number => (gallops ? wave(phase, 1, 0.8 + lag) : wave(phase, 2, 0.47 + lag));
  const pitch = gallops ? 10 * wave(phase, 1, 0.08) : 0;
  const trunk: Trunk = gallops
    ? { move: [0, legLength * (0.06 + 0.17 * rise()), 0], turn: [pitch, 0, 0] }
    : { move: [0, legLength * 0.04 * (rise() - 1), 0], turn: [0, 3 * wave(phase), 3 * wave(phase, 1, 0.25)] };
  return {
    ...stance(frame, trunk, step),
    Head: { turn: [-0.6 * pitch + 4 * rise(0.1), 0, 0] },
    Tail: { turn: gait.tail(phase) },
    ...bothSides((side) => ({ Ear: { turn: [gallops ? -22 : 0, 0, side * (gallops ? 22 : 10) * rise(0.18)] } })),
  };
}

export function gaitClip(frame: Frame, gait: Gait): Clip {
  return {
    name: gait.name,
    seconds: gait.seconds,
    frames: 20,
    loops: true,
    pose: (phase) => stride(frame, gait, phase),
  };
}
