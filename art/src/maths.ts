import { Euler, MathUtils, Quaternion, Vector3 } from "three";

export type Triple = readonly [x: number, y: number, z: number];
export type Pair = readonly [number, number];

export const TAU = Math.PI * 2;

export const vector = (triple: Triple): Vector3 => new Vector3(...triple);

/** Pitch, yaw and roll in degrees; yaw applies last, so a tilted thing can be swung about the vertical. */
export function rotation(degrees: Triple): Quaternion {
  const { x, y, z } = vector(degrees).multiplyScalar(MathUtils.DEG2RAD);
  return new Quaternion().setFromEuler(new Euler(x, y, z, "YXZ"));
}

/** Eases from 0 at `from` to 1 at `to`, whichever of the two is larger. */
export function ease(value: number, from: number, to: number): number {
  return MathUtils.smoothstep(MathUtils.inverseLerp(from, to, value), 0, 1);
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** Indexes a list as if its ends were joined. */
export function cyclic<T>(items: readonly T[], index: number): T {
  const item = items[MathUtils.euclideanModulo(index, items.length)];
  if (item === undefined) throw new Error("Cannot index an empty list");
  return item;
}
