import { type Color, Vector3 } from "three";
import { cyclic, type Pair, TAU, times } from "../maths.ts";
import type { Model } from "../model.ts";
import { palette } from "../palette.ts";
import { dimmed, lathe, slab } from "../sea/forms.ts";
import { around, bead, plate, prop, sticker } from "../shape/kit.ts";
import { polygon, stitch } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";

const { flint, gold, goldShade, goldSun, leatherDark, silver, silverSun } = palette;

export function sword(): Model {
  const section = (width: number, y: number): Vector3[] =>
    times(4, (side) => new Vector3(cyclic([0, 1, 0, -1], side) * width, y, cyclic([1, 0, -1, 0], side) * width * 0.35));
  const blade = stitch([section(0.07, 0.13), section(0.09, 0.66), section(0, 0.84)], [silver]).paint(({ normal }) =>
    normal.x * normal.z > 0 ? silver : silverSun,
  );
  const quillon = plate(
    [
      [0, 0.08],
      [0.18, 0.1],
      [0.21, 0.19],
      [0, 0.16],
    ],
    0.08,
    gold,
  );
  return prop(
    blade,
    quillon.withMirror(),
    around(2, bead(0.04, [0, 0.125, 0.035], palette.ruby, 4)),
    lathe(6, [
      [0.032, -0.1, leatherDark],
      [0.038, 0.09],
    ]),
    bead(0.058, [0, -0.125, 0], gold),
  );
}

export function axe(): Model {
  /** A line across the bit, which bows outwards in the middle and has a thickness to either side. */
  const rib = (x: number, reach: number, bow: number, thickness: number): Vector3[] => {
    const line = times(5, (index) => {
      const along = index / 2 - 1;
      return new Vector3(x + bow * (1 - along ** 2), 0.52 + along * reach, thickness);
    });
    return [...line.map((point) => point.clone().setZ(-thickness)), ...line.toReversed()];
  };
  const bit = stitch(
    [rib(0.03, 0.07, 0, 0.04), rib(0.13, 0.09, 0.02, 0.035), rib(0.21, 0.18, 0.06, 0.025), rib(0.25, 0.23, 0.1, 0)],
    [flint, silver, silverSun],
  );
  const haft = lathe(6, [
    [0, -0.2, gold],
    [0.055, -0.16],
    [0.036, -0.11, palette.wine],
    [0.036, 0.11, palette.leather],
    [0.036, 0.41, gold],
    [0.062, 0.43],
    [0.062, 0.61],
    [0.036, 0.63, silver],
    [0, 0.76],
  ]);
  return prop(haft, around(2, bit));
}

export function shield(): Model {
  const outline: Pair[] = [
    [0, -0.38],
    [0.2, -0.22],
    [0.29, 0],
    [0.29, 0.28],
    [0, 0.34],
    [-0.29, 0.28],
    [-0.29, 0],
    [-0.2, -0.22],
  ];
  const loop = (size: number, z: number): Vector3[] => outline.map(([x, y]) => new Vector3(x * size, y * size, z));
  const rim = stitch([loop(1, 0.04), loop(1, 0.08), loop(0.84, 0.1), loop(0.84, 0.085)], [flint, silverSun, flint]);
  return prop(
    rim,
    polygon(loop(0.84, 0.085), palette.cornflower),
    polygon(loop(1, 0.04).toReversed(), palette.bark),
    slab([0.08, 0.48, 0.02], [0, -0.24, 0.09], gold),
    slab([0.42, 0.08, 0.016], [0, 0.02, 0.09], gold),
    bead(0.075, [0, 0, 0], goldSun).scale([1, 1, 0.6]).move([0, 0.06, 0.1]),
    slab([0.05, 0.22, 0.05], [0, -0.11, 0.015], leatherDark),
  );
}

export function potion(): Model {
  const draught = lathe(8, [
    [0, 0, palette.coral],
    [0.1, 0],
    [0.17, 0.08],
    [0.185, 0.17],
    [0.16, 0.25],
  ]).paint(() => palette.ruby);
  const glass = lathe(8, [
    [0.16, 0.25, palette.haze],
    [0.06, 0.33],
    [0.06, 0.39, palette.white],
    [0.09, 0.4],
    [0.09, 0.43],
    [0.05, 0.43, palette.leather],
    [0.062, 0.5],
    [0, 0.5],
  ]);
  return { ...prop(glass), glows: [{ name: "Potion", shape: draught, light: dimmed(palette.ruby, 0.3) }] };
}

export function coin(): Model {
  const side = lathe(12, [
    [0.2, 0, gold],
    [0.2, 0.035, goldSun],
    [0.16, 0.035, goldShade],
    [0.15, 0.02],
    [0, 0.02],
  ]).turn([90, 0, 0]);
  const ray = sticker(
    [
      [0, 0],
      [0.032, 0.044],
      [0, 0.125],
      [-0.032, 0.044],
    ],
    0.028,
    goldSun,
  );
  const star = times(5, (index) => ray.turn([0, 0, index * 72]));
  const shape = around(2, Shape.join(side, ...star)).move([0, 0.2, 0]);
  return { glows: [{ name: "Gold", shape, light: dimmed(gold, 0.2) }], flat: true };
}

export function key(): Model {
  const { tint, tintShade } = palette;
  const loop = (radius: number, z: number): Vector3[] =>
    times(8, (side) => new Vector3(radius * Math.cos((TAU * side) / 8), 0.53 + radius * Math.sin((TAU * side) / 8), z));
  const colors: Color[] = [tint, tint, tintShade, tint];
  const bow = stitch([loop(0.17, 0), loop(0.125, 0.045), loop(0.075, 0), loop(0.125, -0.045), loop(0.17, 0)], colors);
  const shank = lathe(6, [
    [0, 0, tint],
    [0.04, 0.01],
    [0.04, 0.3, tintShade],
    [0.075, 0.33],
    [0.04, 0.36, tint],
    [0.04, 0.41],
  ]);
  return prop(bow, shank, ...[0.03, 0.15].map((y) => slab([0.15, 0.07, 0.06], [0.09, y, 0], tint)));
}
