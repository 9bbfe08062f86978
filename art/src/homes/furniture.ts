import type { Color } from "three";
import { panel, patch } from "../games/pieces.ts";
import { cyclic, type Triple, times } from "../maths.ts";
import type { Model } from "../model.ts";
import { palette, ramps, shade } from "../palette.ts";
import { fire } from "../props/fire.ts";
import { Random } from "../random.ts";
import { dimmed, lathe, slab, spar } from "../sea/forms.ts";
import { around, bead, pad, plate, prop, sticker } from "../shape/kit.ts";
import { ellipsoid } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";

const { bark, cream, gold, leather, leatherDark, tint, tintDeep, tintShade, white } = palette;

/** Four legs, which stand at ±`x` and ±`z`. */
function legs(thickness: number, height: number, x: number, z: number): Shape {
  return Shape.join(...[z, -z].map((at) => slab([thickness, height, thickness], [x, 0, at], bark))).withMirror();
}

function candle(at: Triple): Shape {
  const stick = lathe(6, [
    [0.06, 0, gold],
    [0.025, 0.04, cream],
    [0.025, 0.16],
    [0, 0.16],
  ]);
  return Shape.join(stick, ellipsoid([0.022, 0.04, 0.022], 4, 2, palette.carrot).move([0, 0.2, 0])).move(at);
}

export function chair(): Model {
  return prop(
    legs(0.07, 0.35, 0.2, 0.2),
    slab([0.5, 0.06, 0.5], [0, 0.33, 0], leather),
    pad([0.44, 0.09, 0.41], [0, 0.37, 0.035], tint, 0.03),
    slab([0.07, 0.52, 0.07], [0.2, 0.39, -0.2], bark).withMirror(),
    pad([0.36, 0.26, 0.08], [0, 0.58, -0.19], tint, 0.025),
    plate(
      [
        [-0.25, 0.87],
        [0.25, 0.87],
        [0.25, 0.94],
        [0.1, 1],
        [-0.1, 1],
        [-0.25, 0.94],
      ],
      0.08,
      leather,
    ).move([0, 0, -0.2]),
  );
}

export function sofa(): Model {
  const half = Shape.join(
    pad([0.26, 0.56, 1], [0.87, 0.1, 0], tintShade, 0.08),
    pad([0.74, 0.18, 0.74], [0.37, 0.28, 0.12], tint),
    pad([0.74, 0.52, 0.22], [0, 0, 0], tint, 0.07).turn([-10, 0, 0]).move([0.37, 0.43, -0.2]),
  );
  const pillow = pad([0.34, 0.34, 0.14], [0, 0, 0], cream, 0.06).turn([-22, -25, 0]).move([0.52, 0.45, 0.04]);
  return prop(
    legs(0.1, 0.12, 0.85, 0.38),
    slab([1.6, 0.2, 0.9], [0, 0.1, 0], tintDeep),
    pad([1.8, 0.76, 0.22], [0, 0.1, -0.39], tintShade, 0.07),
    half.withMirror(),
    pillow,
  );
}

export function table(): Model {
  const boards = times(4, (index) =>
    slab([1.5, 0.08, 0.245], [0, 0.67, (index - 1.5) * 0.245], shade(ramps.timber, index % 2 ? 0.5 : 0.6)),
  );
  const bowl = lathe(8, [
    [0.08, 0.76, white],
    [0.18, 0.85],
    [0.15, 0.85, cream],
    [0, 0.8],
  ]);
  const fruit = [palette.coral, gold, palette.leafSun].map((color, index) =>
    bead(0.07, [0, 0.87, 0.07], color).turn([0, index * 120, 0]),
  );
  const runner = Shape.join(
    slab([0.55, 0.01, 1], [0, 0.75, 0], tint),
    around(2, panel(0.55, 0.2, tintShade).twoSided().move([0, 0.66, 0.5])),
  );
  return prop(
    legs(0.11, 0.67, 0.6, 0.36),
    slab([1.24, 0.1, 0.76], [0, 0.57, 0], leatherDark),
    ...boards,
    runner,
    bowl,
    ...fruit,
  );
}

export function bed(): Model {
  const end = (height: number, z: number): Shape =>
    Shape.join(
      plate(
        [
          [-0.66, 0.2],
          [0.66, 0.2],
          [0.66, height - 0.2],
          [0.3, height - 0.04],
          [-0.3, height - 0.04],
          [-0.66, height - 0.2],
        ],
        0.07,
        leather,
      ),
      Shape.join(
        slab([0.11, height - 0.1, 0.11], [0.68, 0, 0], bark),
        bead(0.07, [0.68, height - 0.06, 0], leather),
      ).withMirror(),
    ).move([0, 0, z]);
  return prop(
    end(1.05, -0.93),
    end(0.65, 0.93),
    slab([1.4, 0.14, 1.8], [0, 0.16, 0], bark),
    pad([1.34, 0.2, 1.8], [0, 0.28, 0], cream),
    pad([1.46, 0.3, 1.22], [0, 0.24, 0.28], tint, 0.07),
    pad([1.48, 0.28, 0.24], [0, 0.28, -0.26], white, 0.07),
    pad([0.54, 0.15, 0.36], [0.31, 0.46, -0.66], white, 0.06).withMirror(),
  );
}

export function bookshelf(): Model {
  const random = new Random(21);
  const bindings: Color[] = [palette.coral, palette.teal, gold, palette.navy, cream, palette.cornflower, palette.wine];
  const books = [0.14, 0.68, 1.22].flatMap((y, row) =>
    times(7, (index) => {
      const book = slab(
        [0.14, random.between(0.3, 0.42), random.between(0.28, 0.34)],
        [0, 0, 0],
        cyclic(bindings, index + 3 * row),
      );
      const placed =
        index < 6 ? book.move([index * 0.15 - 0.59, y, 0.05]) : book.turn([0, 0, 22]).move([0.44, y + 0.025, 0.05]);
      return placed.turn([0, row % 2 ? 180 : 0, 0]).move([0, 0, row % 2 ? 0.1 : 0]);
    }),
  );
  return prop(
    slab([0.07, 1.72, 0.46], [0.695, 0, 0], leather).withMirror(),
    slab([1.32, 1.72, 0.04], [0, 0, -0.21], leatherDark),
    slab([1.32, 0.14, 0.42], [0, 0, 0.02], bark),
    ...[0.62, 1.16].map((y) => slab([1.32, 0.06, 0.42], [0, y, 0.02], leather)),
    slab([1.5, 0.08, 0.5], [0, 1.72, 0], shade(ramps.timber, 0.6)),
    ...books,
  );
}

export function lamp(): Model {
  const stand = lathe(8, [
    [0.2, 0, bark],
    [0.19, 0.05],
    [0.05, 0.11, gold],
    [0.03, 0.2],
    [0.03, 0.6],
    [0.06, 0.66],
    [0.03, 0.72],
    [0.03, 1.2],
  ]);
  const trim = lathe(8, [
    [0.25, 1.08, tint],
    [0.235, 1.16],
  ]);
  const collar = lathe(8, [
    [0.15, 1.45, tint],
    [0.135, 1.5],
    [0.1, 1.5],
  ]);
  const lit = Shape.join(
    lathe(8, [
      [0, 1.12, cream],
      [0.25, 1.08],
    ]),
    lathe(8, [
      [0.235, 1.16, cream],
      [0.15, 1.45],
    ]),
    lathe(8, [
      [0.1, 1.5, cream],
      [0, 1.48],
    ]),
  );
  return {
    ...prop(stand, trim, collar),
    glows: [{ name: "Light", shape: lit, light: dimmed(palette.lamplight, 0.55) }],
  };
}

export function rug(): Model {
  const diamond = (x: number, reach: number, y: number, color: Color): Shape =>
    sticker(
      [
        [0, -reach],
        [reach, 0],
        [0, reach],
        [-reach, 0],
      ],
      y,
      color,
    )
      .turn([-90, 0, 0])
      .move([x, 0, 0]);
  const fringe = times(10, (index) => patch(0.1, 0.07, cream).move([0.95, 0.012, (index - 4.5) * 0.15]));
  return prop(
    slab([1.8, 0.015, 1.5], [0, 0, 0], tintDeep),
    patch(1.56, 1.26, cream).move([0, 0.02, 0]),
    patch(1.42, 1.12, tint).move([0, 0.025, 0]),
    diamond(0, 0.38, 0.03, cream),
    diamond(0, 0.2, 0.035, gold),
    Shape.join(diamond(0.53, 0.11, 0.03, cream), ...fringe).withMirror(),
  );
}

export function plant(): Model {
  const pot = lathe(8, [
    [0.13, 0, palette.terracotta],
    [0.18, 0.27, palette.rustSun],
    [0.205, 0.27],
    [0.205, 0.35],
    [0.165, 0.35, palette.barkShade],
    [0, 0.31],
  ]);
  const leaves = times(9, (index) => {
    const blade = ellipsoid([0.095, 0.17, 0.025], 4, 4, shade(ramps.leaf, 0.35 + index * 0.06));
    const y = 0.36 + index * 0.04;
    return blade
      .move([0, 0.17, 0])
      .turn([42 - index * 3.5, 0, 0])
      .move([0, y, 0.015])
      .turn([0, index * 137.5, 0]);
  });
  const flower = Shape.join(around(5, bead(0.045, [0, 0, 0.055], palette.pink, 4)), bead(0.035, [0, 0.02, 0], gold, 4));
  const blooms = times(3, (index) => {
    const head: Triple = [0, 0.98 - index * 0.05, 0.09 + index * 0.03];
    const stem = spar([0, 0.3, 0], head, 0.014, palette.leafShade, 3);
    return Shape.join(stem, flower.turn([20, 0, 0]).move(head)).turn([0, index * 130 - 170, 0]);
  });
  return prop(pot, ...leaves, ...blooms);
}

/** An upright piano and its stool. */
export function piano(): Model {
  const { ink, wine } = palette;
  const naturals = times(14, (index) => slab([0.085, 0.035, 0.24], [(index - 6.5) * 0.093, 0.7, 0.02], white));
  const sharps = [0, 1, 3, 4, 5, 7, 8, 10, 11, 12].map((index) =>
    slab([0.055, 0.03, 0.14], [(index - 6) * 0.093, 0.73, -0.03], ink),
  );
  const page = Shape.join(
    panel(0.2, 0.26, cream),
    ...times(3, (line) => panel(0.14, 0.015, ink).move([0, (line - 1) * 0.06, 0.004])),
  );
  return prop(
    slab([1.44, 1.2, 0.38], [0, 0, -0.29], wine),
    slab([1.5, 0.06, 0.44], [0, 1.2, -0.28], palette.rustShade),
    slab([1.32, 0.1, 0.26], [0, 0.6, 0.03], palette.tar),
    Shape.join(
      slab([0.07, 0.22, 0.28], [0.685, 0.58, 0.04], wine),
      slab([0.07, 0.58, 0.07], [0.685, 0, 0.12], wine),
    ).withMirror(),
    slab([0.05, 0.03, 0.12], [0.07, 0.04, -0.05], gold).withMirror(),
    ...naturals,
    ...sharps,
    page.turn([-12, 0, 0]).move([0.105, 0.97, -0.065]).withMirror(),
    candle([0.52, 1.26, -0.28]),
    Shape.join(legs(0.05, 0.36, 0.24, 0.09), pad([0.62, 0.11, 0.28], [0, 0.34, 0], tint, 0.035)).move([0, 0, 0.36]),
  );
}

export function fireplace(): Model {
  const random = new Random(22);
  const stone = (size: Triple, at: Triple): Shape => pad(size, at, shade(ramps.stone, random.between(0.4, 0.9)), 0.025);
  const jambs = [-0.66, 0.66].flatMap((x) =>
    times(3, (row) => stone([row % 2 ? 0.36 : 0.44, 0.28, 0.6], [x, 0.08 + row * 0.28, -0.18])),
  );
  const lintel = times(3, (index) => stone([0.58, 0.24, 0.6], [(index - 1) * 0.58, 0.92, -0.18]));
  const logs = [-20, 20].map((yaw) =>
    spar([-0.32, 0, 0], [0.32, 0, 0], 0.06, palette.barkShade).turn([0, yaw, 0]).move([0, 0.14, 0.14]),
  );
  return {
    ...prop(
      slab([2, 0.08, 1], [0, 0, 0], palette.stoneShade),
      slab([1.1, 0.9, 0.24], [0, 0.08, -0.34], palette.soot),
      patch(0.9, 0.6, palette.soot).move([0, 0.086, 0.05]),
      ...jambs,
      ...lintel,
      slab([1.96, 0.09, 0.68], [0, 1.16, -0.16], leather),
      plate(
        [
          [-0.6, 1.25],
          [0.6, 1.25],
          [0.42, 1.9],
          [-0.42, 1.9],
        ],
        0.42,
        palette.terracotta,
      ).move([0, 0, -0.27]),
      slab([0.96, 0.1, 0.5], [0, 1.9, -0.25], palette.stone),
      patch(0.7, 0.28, palette.soot).move([0, 2.005, -0.25]),
      candle([0.78, 1.25, 0]).withMirror(),
      ...logs,
    ),
    glows: fire(0.62, [0, 0.15, 0.14]),
  };
}
