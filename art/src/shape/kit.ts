import { Box3, type Color, Vector3 } from "three";
import type { Pair, Triple } from "../maths.ts";
import type { Collider, Model } from "../model.ts";
import { palette } from "../palette.ts";
import { box, cushion, ellipsoid, polygon, stitch } from "./primitives.ts";
import { type Face, Shape } from "./shape.ts";

const TINTS: readonly Color[] = [palette.tint, palette.tintShade, palette.tintDeep];

const isTinted = ([{ color }]: Face): boolean => TINTS.includes(color);

/** A flat-shaded model, in which faces painted with one of the palette's tints get the `Tint` material. */
export function prop(...parts: Shape[]): Model {
  const whole = Shape.join(...parts);
  const unlessEmpty = (shape: Shape): Shape | undefined => (shape.faces.length > 0 ? shape : undefined);
  return {
    shape: unlessEmpty(whole.keep((face) => !isTinted(face))),
    tinted: unlessEmpty(whole.keep(isTinted)),
    flat: true,
  };
}

/** The box that just holds some shapes. */
export function boxAround(name: string, ...shapes: Shape[]): Collider {
  const corners = Shape.join(...shapes).faces.flat();
  const bounds = new Box3().setFromPoints(corners.map(({ position }) => position));
  const [size, centre] = [bounds.getSize(new Vector3()), bounds.getCenter(new Vector3())];
  return { name, shape: box(size.toArray(), palette.white).move(centre.toArray()) };
}

/** A convex outline, listed anticlockwise as seen from +Z, and given a thickness about z = 0. */
export function plate(outline: readonly Pair[], thickness: number, color: Color): Shape {
  const at = (z: number): Vector3[] => outline.map(([x, y]) => new Vector3(x, y, z));
  const [back, front] = [at(-thickness / 2), at(thickness / 2)];
  return Shape.join(stitch([back, front], [color]), polygon(front, color), polygon(back.toReversed(), color));
}

/** A convex outline, listed anticlockwise, that faces +Z from a depth of `z`. */
export function sticker(outline: readonly Pair[], z: number, color: Color): Shape {
  return polygon(
    outline.map(([x, y]) => new Vector3(x, y, z)),
    color,
  );
}

/** A box with its edges cut back, whose base is centred on `at`. */
export function pad(size: Triple, [x, y, z]: Triple, color: Color, bevel = 0.05): Shape {
  return cushion(size, bevel)
    .paint(() => color)
    .move([x, y + size[1] / 2, z]);
}

export function bead(radius: number, at: Triple, color: Color, sides = 6): Shape {
  return ellipsoid([radius, radius, radius], sides, Math.ceil(sides / 2), color).move(at);
}

/** Adds copies turned about Y, so that there are `count` in all. */
export function around(count: number, shape: Shape): Shape {
  return Shape.join(...Array.from({ length: count }, (_, index) => shape.turn([0, (360 * index) / count, 0])));
}
