import { type Pair, type Triple, times } from "../maths.ts";
import type { Collider } from "../model.ts";
import { mix, palette, ramps, shade } from "../palette.ts";
import type { Random } from "../random.ts";
import { box } from "../shape/primitives.ts";
import { normalOf, Shape } from "../shape/shape.ts";

/** A box by its extents along X, Y and Z. */
export type Bounds = readonly [x: Pair, y: Pair, z: Pair];

const JOINT = 0.03;

const sizeOf = ([x, y, z]: Bounds, gap = 0): Triple => [x[1] - x[0] - gap, y[1] - y[0] - gap, z[1] - z[0] - gap];
const middleOf = ([x, y, z]: Bounds): Triple => [(x[0] + x[1]) / 2, (y[0] + y[1]) / 2, (z[0] + z[1]) / 2];

export function block(bounds: Bounds): Shape {
  return box(sizeOf(bounds), palette.mortar).move(middleOf(bounds));
}

export function boxCollider(name: string, bounds: Bounds): Collider {
  return { name, shape: block(bounds) };
}

export interface Dressing {
  /** How far corners stray, in metres. */
  roughness?: number;
  /** The chance of moss on top. */
  moss?: number;
}

/**
 * A rough block, darker towards its bed so that the courses read in any light. Smooth normals, tipped towards the sky,
 * make it look worn and need a third of the vertices.
 */
export function stone(bounds: Bounds, random: Random, { roughness = 0.035, moss = 0 }: Dressing = {}): Shape {
  const light = random.between(0.4, 0.9);
  const color = mix(shade(ramps.stone, light), palette.biscuit, random.between(-0.4, 0.35));
  const top = random.next() < moss ? mix(color, palette.moss, 0.75) : color;
  const bed = shade(ramps.stone, light - 0.2);
  return box(sizeOf(bounds, JOINT), color, () => [
    random.spread(roughness),
    random.spread(roughness),
    random.spread(roughness),
  ])
    .smooth()
    .map(({ normal }) => ({
      normal: normal
        .clone()
        .setY(normal.y > 0 ? normal.y * 1.4 : normal.y * 0.3)
        .normalize(),
    }))
    .paint(({ position }) => (position.y < 0 ? bed : top))
    .move(middleOf(bounds));
}

/** Drops the faces that look along any of the directions, where nobody can see them. */
export function without(shape: Shape, ...directions: Triple[]): Shape {
  return shape.keep((face) => directions.every(([x, y, z]) => normalOf(face).dot({ x, y, z }) < 0.7));
}

/** Cuts a span into uneven lengths. */
export function divide([start, end]: Pair, count: number, random: Random): Pair[] {
  let from = start;
  return times(count, (index) => {
    const to = index === count - 1 ? end : start + ((end - start) * (index + 1 + random.spread(0.2))) / count;
    const piece: Pair = [from, to];
    from = to;
    return piece;
  });
}

/** A row of stones along X. They rest on something, so they have no undersides. */
export function course([x, y, z]: Bounds, count: number, random: Random, dressing?: Dressing): Shape {
  const stones = divide(x, count, random).map((piece) => stone([piece, y, z], random, dressing));
  return without(Shape.join(...stones), [0, -1, 0]);
}
