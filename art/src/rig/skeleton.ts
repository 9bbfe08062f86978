import { ease, type Triple } from "../maths.ts";
import type { Weights } from "../shape/shape.ts";

/** Bones rest unrotated, so their axes are the model's: +X to its left, +Y up, +Z ahead. */
export interface Bone {
  name: string;
  parent?: string;
  /** In model space. */
  origin: Triple;
}

/** Adds a right-hand twin for every bone named `…L`. */
export function symmetric(bones: readonly Bone[]): Bone[] {
  const twins = bones
    .filter(({ name }) => name.endsWith("L"))
    .map(({ name, parent, origin: [x, y, z] }): Bone => {
      return { name: name.replace(/L$/, "R"), parent: parent?.replace(/L$/, "R"), origin: [-x, y, z] };
    });
  return [...bones, ...twins];
}

/** Hands a vertex over from one bone to another as `value` goes from `start` to `end`. */
export function blend(value: number, [first, start]: [string, number], [second, end]: [string, number]): Weights {
  const share = ease(value, start, end);
  return { [first]: 1 - share, [second]: share };
}
