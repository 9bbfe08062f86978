import { Vector3 } from "three";
import { TAU, times } from "../maths.ts";
import type { Model } from "../model.ts";
import { mix, palette, type Ramp, ramps, shade } from "../palette.ts";
import { Random } from "../random.ts";
import { hull } from "../shape/primitives.ts";
import { centreOf, normalOf, Shape } from "../shape/shape.ts";

const SUNK = -0.3;

/** A weathered block: flat underneath, broad at the shoulders, with a tilted top. */
export function crag(radius: number, height: number, corners: number, random: Random, ramp: Ramp = ramps.stone): Shape {
  const course = (count: number, reach: number, y: number, unevenness: number): Vector3[] => {
    const twist = random.spread(Math.PI);
    return times(count, (index) => {
      const angle = twist + (TAU * (index + random.spread(0.25))) / count;
      const point = new Vector3().setFromCylindricalCoords(radius * reach * random.between(0.88, 1.1), angle, y);
      return point.setY(y + unevenness * (random.spread(height) + point.x * 1.5)).setZ(point.z * 0.85);
    });
  };
  return hull([
    ...course(5, 1.1, SUNK, 0),
    ...course(corners, 1, height * 0.25, 0.1),
    ...course(corners, 0.84, height * 0.7, 0.09),
    ...course(5, 0.46, height * 0.95, 0.05),
  ]).paint(({ position, normal }) =>
    shade(ramp, 0.15 + (0.4 * position.y) / height + 0.2 * normal.y + 0.08 * normal.x),
  );
}

export function rock(): Model {
  const random = new Random(8);
  return { shape: Shape.join(crag(0.5, 0.6, 6, random), crag(0.23, 0.22, 3, random).move([0.43, 0, 0.3])) };
}

export function boulder(): Model {
  const random = new Random(31);
  const mossy = crag(1.25, 1.85, 8, random).paint(({ color, position }, face) => {
    const isTop = normalOf(face).y > 0.5 && centreOf(face).y > 1.2;
    return isTop ? mix(palette.leafShade, palette.moss, (position.y - 1) * 1.4) : color;
  });
  return { shape: Shape.join(mossy, crag(0.7, 0.55, 3, random).move([-0.85, 0, 0.6])) };
}
