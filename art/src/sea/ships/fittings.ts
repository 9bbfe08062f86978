import type { Color } from "three";
import { type Triple, times } from "../../maths.ts";
import type { Glow } from "../../model.ts";
import { palette } from "../../palette.ts";
import { Shape } from "../../shape/shape.ts";
import { dimmed, lathe, slab, spar } from "../forms.ts";
import { cannon } from "../stores.ts";

export const rope = (from: Triple, to: Triple): Shape => spar(from, to, 0.035, palette.barkShade, 3);

/** A mast with a round top, and shrouds down to a rail that is `rail[0]` out and `rail[1]` up. */
export function mast(
  z: number,
  height: number,
  top: number,
  rail: readonly [number, number],
  wood: Color,
  trim: Color,
): Shape {
  const girth = height * 0.018;
  return Shape.join(
    lathe(6, [
      [girth, 0, wood],
      [girth * 0.4, height, palette.gold],
      [girth * 0.8, height + 0.15],
      [0, height + 0.35],
    ]).move([0, 0, z]),
    lathe(7, [
      [girth, top - 0.3, wood],
      [girth * 2.6, top, trim],
      [girth * 2.9, top + 0.35, wood],
      [0, top + 0.15],
    ]).move([0, 0, z - girth]),
    Shape.join(...[0.7, 2.2].map((aft) => rope([rail[0], rail[1], z - aft], [0.2, top - 0.2, z - 0.1]))).withMirror(),
  );
}

export function yard([, y, z]: Triple, width: number, wood: Color): Shape {
  return spar([0, y, z], [width / 2 + 0.15, y, z], 0.13, wood, 5, 0.06).withMirror();
}

export function wheel(at: Triple): Shape {
  const rim = lathe(8, [
    [0.4, -0.04, palette.leatherDark],
    [0.52, -0.04],
    [0.52, 0.04],
    [0.4, 0.04],
    [0.4, -0.04],
  ]);
  const spokes = times(4, (spoke) =>
    spar([-0.7, 0, 0], [0.7, 0, 0], 0.04, palette.leather, 3).turn([0, spoke * 45, 0]),
  );
  const hub = lathe(6, [
    [0, -0.1, palette.gold],
    [0.13, -0.04],
    [0.13, 0.1],
  ]);
  return Shape.join(
    Shape.join(rim, hub, ...spokes)
      .turn([90, 0, 0])
      .move([0, 0.95, 0]),
    slab([0.3, 1.05, 0.22], [0, 0, 0.18], palette.bark),
  ).move(at);
}

/** A gun and its port on each side, for a muzzle at `[x, y, z]` and a side at `side`. */
export function guns([x, y, z]: Triple, side: number, size: number, lid: Color): Shape {
  return Shape.join(
    cannon(palette.iron, palette.soot, 6)
      .scale([size * 1.25, size * 1.25, size * 0.76])
      .turn([0, 90, 0])
      .move([x, y, z]),
    slab([0.16, 0.48 * size, 0.56 * size], [side - 0.04, y - 0.26 * size, z], lid),
  ).withMirror();
}

/** The ironwork and the glass of lanterns that stand on `feet`. */
export function lanterns(feet: readonly Triple[], size: number, light: Color): { frames: Shape; glow: Glow } {
  const each = (shape: Shape): Shape => Shape.join(...feet.map((at) => shape.scale([size, size, size]).move(at)));
  const frame = Shape.join(
    lathe(6, [
      [0.05, -0.3, palette.soot],
      [0.05, 0.3],
      [0.2, 0.42],
      [0, 0.42],
    ]),
    lathe(6, [
      [0, 0.85, palette.soot],
      [0.32, 0.85],
      [0.08, 1.05],
      [0, 1.2],
    ]),
  );
  const glass = lathe(6, [
    [0.16, 0.42, light],
    [0.25, 0.85],
  ]);
  return { frames: each(frame), glow: { name: "Lantern", shape: each(glass), light: dimmed(light, 0.9) } };
}
