import { MathUtils } from "three";
import { cyclic, ease, type Pair, TAU, type Triple } from "../maths.ts";

/** Offsets from rest. A positive pitch (`turn[0]`, degrees) tips a bone's top forwards and its bottom backwards. */
export interface BonePose {
  turn?: Triple;
  move?: Triple;
  scale?: Triple;
}

export type Pose = Record<string, BonePose>;

export interface Clip {
  name: string;
  seconds: number;
  frames: number;
  loops: boolean;
  /** `phase` runs from 0 to 1. */
  pose(phase: number): Pose;
}

/** Poses both sides of a body; `side` is 1 for the left and -1 for the right. */
export function bothSides(pose: (side: number) => Pose): Pose {
  const named = (side: number, suffix: string): [string, BonePose][] =>
    Object.entries(pose(side)).map(([bone, bonePose]) => [bone + suffix, bonePose]);
  return Object.fromEntries([...named(1, "L"), ...named(-1, "R")]);
}

/** Swings between -1 and 1 `cycles` times per loop, peaking at phase `peak`. */
export function wave(phase: number, cycles = 1, peak = 0): number {
  return Math.cos(TAU * cycles * (phase - peak));
}

/** Eases up to 1 after `start` and back to 0 by `end`, taking `fade` for each. */
export function during(phase: number, start: number, end: number, fade = (end - start) / 2): number {
  return ease(phase, start, start + fade) * ease(phase, end, end - fade);
}

/** A looping Catmull-Rom curve through `[phase, value]` keys, the first of them at phase 0. */
export function curve(phase: number, keys: readonly Pair[]): number {
  const now = MathUtils.euclideanModulo(phase, 1);
  const time = (index: number): number => cyclic(keys, index)[0] + Math.floor(index / keys.length);
  const value = (index: number): number => cyclic(keys, index)[1];
  const slope = (index: number): number => (value(index + 1) - value(index - 1)) / (time(index + 1) - time(index - 1));
  const key = keys.findLastIndex(([start]) => start <= now);
  const span = time(key + 1) - time(key);
  const t = (now - time(key)) / span;
  const tangents = span * t * (1 - t) * ((1 - t) * slope(key) - t * slope(key + 1));
  return MathUtils.lerp(value(key), value(key + 1), ease(t, 0, 1)) + tangents;
}

/** Lengthens (or, when negative, squashes) along Y at constant volume. */
export function stretch(amount: number): Triple {
  const girth = 1 / Math.sqrt(1 + amount);
  return [girth, 1 + amount, girth];
}

export function blink(closed: number): BonePose {
  // Bulging forwards keeps the flattened eyes outside the curve of the head.
  return { scale: [1, 1 - 0.88 * closed, 1], move: [0, 0, 0.006 * closed] };
}
