import { palette } from "../palette.ts";
import { blend } from "../rig/skeleton.ts";
import { ellipsoid, loft } from "../shape/primitives.ts";
import type { Shape } from "../shape/shape.ts";

/** A stocking cap, pushed back off the forehead. */
export function cap(): Shape {
  const knit = loft(12, [
    [[0, -0.04, 0], [0.25, 0.228], palette.tintShade],
    [
      [0, -0.014, 0],
      [0.3, 0.284],
    ],
    [
      [0, 0.05, 0],
      [0.294, 0.278],
    ],
    [[0, 0.062, 0], [0.262, 0.246], palette.tint],
    [
      [0, 0.125, -0.01],
      [0.232, 0.216],
    ],
    [
      [0, 0.172, -0.03],
      [0.18, 0.115],
    ],
    [
      [0, 0.195, -0.16],
      [0.125, 0.075],
    ],
    [
      [0, 0.195, -0.3],
      [0.062, 0.052],
    ],
    [[0, 0.115, -0.41], 0],
  ]);
  return knit
    .bind(({ y, z }) => blend(y > 0.1 ? z : 0, ["Head", -0.1], ["Cap", -0.32]))
    .turn([-19, 0, 0])
    .move([0, 1.455, -0.02]);
}

export function pompom(): Shape {
  return ellipsoid([0.072, 0.072, 0.072], 7, 5, palette.cream).move([0, 1.43, -0.445]).bind("Cap");
}
