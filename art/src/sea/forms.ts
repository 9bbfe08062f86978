import { type Color, Quaternion, Vector3 } from "three";
import { type Triple, vector } from "../maths.ts";
import { palette } from "../palette.ts";
import { box, circle, polygon, stitch } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";

/** A colour lasts from its course until the next course that has one. */
export type Course = readonly [radius: number, y: number, color?: Color];

/** A flat-shaded solid of revolution about Y, from the bottom up. */
export function lathe(sides: number, courses: readonly Course[]): Shape {
  return stitch(
    courses.map(([radius, y]) => circle(sides, radius, y)),
    courses.map((_, index) => courses.slice(0, index + 1).findLast((course) => course[2])?.[2] ?? palette.white),
  );
}

/** A box whose base is centred on `at`. */
export function slab(size: Triple, [x, y, z]: Triple, color: Color): Shape {
  return box(size, color).move([x, y + size[1] / 2, z]);
}

/** An open-ended pole between any two points. */
export function spar(from: Triple, to: Triple, radius: number, color: Color, sides = 5, endRadius = radius): Shape {
  const along = vector(to).sub(vector(from));
  const turn = new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), along.clone().normalize());
  return lathe(sides, [
    [radius, 0, color],
    [endRadius, along.length()],
  ])
    .map(({ position, normal }) => ({
      position: position.clone().applyQuaternion(turn),
      normal: normal.clone().applyQuaternion(turn),
    }))
    .move(from);
}

/** A convex outline that is seen, and lit, from both sides. */
export function sheet(corners: readonly Triple[], color: Color): Shape {
  const points = corners.map(vector);
  return Shape.join(polygon(points, color), polygon(points.toReversed(), color));
}

export const dimmed = (color: Color, brightness: number): Color => color.clone().multiplyScalar(brightness);
