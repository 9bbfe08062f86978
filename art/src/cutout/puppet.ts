import type { Art } from "../flat/brush.ts";
import type { Pair } from "../maths.ts";

/** Bones rest unrotated. Like the art, they are placed in pixels from the feet, with Y down. */
export interface Bone {
  name: string;
  parent?: string;
  at: Pair;
}

/** Drawn where it is at rest. A second drawing is shown during a clip's `blinks`. */
export type Slot = readonly [name: string, bone: string, art: Art, blinking?: Art];

export interface Pose {
  /** Degrees clockwise, by bone. */
  turn: Record<string, number>;
  shift?: Record<string, Pair>;
}

export interface Motion {
  name: string;
  frames: number;
  /** Frames from one key to the next. */
  step: number;
  loops: boolean;
  /** `phase` runs from 0 to 1. */
  pose(phase: number): Pose;
  blinks?: [from: number, to: number][];
}

export interface Puppet {
  /** Parents first. */
  bones: Bone[];
  /** From back to front. */
  slots: Slot[];
  motions: Motion[];
}

export const FRAME_RATE = 30;
