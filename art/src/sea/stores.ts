import type { Color } from "three";
import { palette } from "../palette.ts";
import { Shape } from "../shape/shape.ts";
import { lathe, slab } from "./forms.ts";

export function barrel(height: number, staves: Color = palette.leather): Shape {
  const { iron, leatherDark } = palette;
  return lathe(8, [
    [0, 0, leatherDark],
    [0.32, 0, staves],
    [0.38, 0.18, iron],
    [0.4, 0.27, staves],
    [0.43, 0.5],
    [0.4, 0.73, iron],
    [0.38, 0.82, staves],
    [0.32, 1, leatherDark],
    [0, 0.97],
  ]).scale([height, height, height]);
}

export function crate(size: number): Shape {
  const batten = (x: number, z: number): Shape => slab([0.16, 0.72, 0.16], [x, 0.14, z], palette.bark);
  return Shape.join(
    slab([0.92, 1.02, 0.92], [0, 0, 0], palette.leather),
    slab([1, 0.14, 1], [0, 0, 0], palette.bark),
    slab([1, 0.14, 1], [0, 0.86, 0], palette.bark),
    Shape.join(batten(0.42, 0.42), batten(0.42, -0.42)).withMirror(),
  ).scale([size, size, size]);
}

/** A gun barrel 1 m long that points along +Z, with its muzzle at the origin. */
export function cannon(metal: Color, bands: Color, sides: number): Shape {
  return lathe(sides, [
    [0, -1, metal],
    [0.15, -0.93],
    [0.16, -0.74, bands],
    [0.155, -0.66, metal],
    [0.115, -0.13, bands],
    [0.15, -0.09],
    [0.15, 0],
    [0.09, 0, palette.ink],
    [0, -0.06],
  ]).turn([90, 0, 0]);
}
