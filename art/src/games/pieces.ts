import { type Color, Vector3 } from "three";
import { cyclic, type Pair, times } from "../maths.ts";
import { palette } from "../palette.ts";
import { type Bounds, block } from "../props/masonry.ts";
import { circle, polygon, stitch } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";

export const slab = (bounds: Bounds, color: Color): Shape => block(bounds).paint(() => color);

/** A box of a width, a height and a depth, which stands on the origin. */
export function pillar(width: number, height: number, depth: number, color: Color): Shape {
  const either = (length: number): Pair => [-length / 2, length / 2];
  return slab([either(width), [0, height], either(depth)], color);
}

/** A rectangle about the origin, facing +Z. */
export function panel(width: number, height: number, color: Color): Shape {
  const corner = (x: number, y: number): Vector3 => new Vector3((x * width) / 2, (y * height) / 2, 0);
  return polygon([corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)], color);
}

/** A level rectangle about the origin, facing up. */
export const patch = (width: number, depth: number, color: Color): Shape =>
  panel(width, depth, color).turn([-90, 0, 0]);

/** Turns a profile about Y. Each colour is that of the band which starts at its point. */
export function lathe(sides: number, profile: readonly (readonly [radius: number, y: number, color: Color])[]): Shape {
  return stitch(
    profile.map(([radius, y]) => circle(sides, radius, y)),
    profile.map(([, , color]) => color),
  );
}

/** Black and white squares about the origin, facing +Z. */
export function chequers(columns: number, rows: number, size: number): Shape {
  const squares = times(columns * rows, (index) => {
    const [column, row] = [index % columns, Math.floor(index / columns)];
    const color = (column + row) % 2 ? palette.soot : palette.white;
    return panel(size, size, color).move([(column - (columns - 1) / 2) * size, (row - (rows - 1) / 2) * size, 0]);
  });
  return Shape.join(...squares);
}

/** A level arrowhead about the origin, which points to +Z. */
export function chevron(width: number, depth: number, color: Color): Shape {
  const corners = [
    new Vector3(0, 0, 0),
    new Vector3(0, 0, depth / 2),
    new Vector3(width / 2, 0, 0),
    new Vector3(width / 2, 0, -depth / 2),
  ];
  return polygon(corners, color).withMirror();
}

/** Each letter is five rows of three squares, from the top. */
const LETTERS: Record<string, string> = {
  A: "### #.# ### #.# #.#",
  F: "### #.. ##. #.. #..",
  H: "#.# #.# ### #.# #.#",
  I: "### .#. .#. .#. ###",
  N: "### #.# #.# #.# #.#",
  R: "### #.# ##. #.# #.#",
  S: "### #.. ### ..# ###",
  T: "### .#. .#. .#. .#.",
};

/** Block capitals about the origin, facing +Z. */
export function lettering(text: string, height: number, color: Color): Shape {
  const dot = height / 5;
  const strokes = [...text].flatMap((letter, place) => {
    const rows = LETTERS[letter]?.split(" ");
    if (!rows) throw new Error(`There is no letter ${letter}`);
    return rows.flatMap((row, down) =>
      [...row.matchAll(/#+/g)].map(({ 0: { length }, index }) => {
        const across = 4 * place + index + length / 2 - (4 * text.length - 1) / 2;
        return panel(length * dot, dot, color).move([across * dot, (2 - down) * dot, 0]);
      }),
    );
  });
  return Shape.join(...strokes);
}

/** Adds a copy that faces the other way. */
export const bothWays = (shape: Shape): Shape => Shape.join(shape, shape.turn([0, 180, 0]));

/** A pole that stands on the origin, in bands of two colours. */
export function stripedPole(radius: number, height: number, bands: number, color: Color): Shape {
  const rings = times(
    bands + 1,
    (band) => [radius, (height * band) / bands, cyclic([color, palette.white], band)] as const,
  );
  return lathe(8, [...rings, [0, height + radius / 2, color]]);
}
