import type { Color } from "three";
import { cyclic, times } from "../../maths.ts";
import { palette, ramps, shade } from "../../palette.ts";
import type { Random } from "../../random.ts";
import { Shape } from "../../shape/shape.ts";
import { lathe, sheet, slab, spar } from "../forms.ts";
import { barrel, crate } from "../stores.ts";
import { streamer } from "../streamer.ts";
import { pane } from "./buildings.ts";
import { bottomless, bulk, type Scenery, trunk } from "./scenery.ts";

export const QUAY_LEVEL = 1.3;

const paving = (width: number, depth: number, x: number, y: number, z: number, color: Color): Shape =>
  pane(width, depth, [0, -depth / 2, 0], color)
    .turn([-90, 0, 0])
    .move([x, y, z]);

/** A paved block of masonry with a level top at `top`. Its origin is at sea level. */
export function quay(width: number, depth: number, top: number, random: Random): Scenery {
  const solid = bottomless(slab([width, top + 4, depth], [0, -4, 0], palette.white));
  const [columns, rows] = [Math.round(width / 3), Math.round(depth / 3)];
  const flags = times(columns * rows, (index) => {
    const [x, z] = [((index % columns) + 0.5) / columns - 0.5, (Math.floor(index / columns) + 0.5) / rows - 0.5];
    return paving(
      width / columns,
      depth / rows,
      x * width,
      top,
      z * depth,
      shade(ramps.stone, random.between(0.5, 0.85)),
    );
  });
  const face = (length: number, out: number, count: number): Shape[] =>
    times(count * 3, (index) => {
      const row = Math.floor(index / count);
      const [high, low] = [top - (row * top) / 2, row === 2 ? -4 : top - ((row + 1) * top) / 2];
      const color = shade(ramps.stone, random.between(0.3, 0.6) - 0.15 * row);
      return pane(length / count, high - low, [(((index % count) + 0.5) / count - 0.5) * length, low, out], color);
    });
  const walls = times(4, (side) =>
    Shape.join(...(side % 2 ? face(depth, width / 2, rows) : face(width, depth / 2, columns))).turn([0, side * 90, 0]),
  );
  return { shape: Shape.join(...flags, ...walls), solid, radius: width / 2 + 2 };
}

/** Runs along +Z from its origin, which is at sea level. */
export function pier(width: number, length: number, random: Random): Scenery {
  const boards = times(length, (board) =>
    paving(width, 1, 0, QUAY_LEVEL, board + 0.5, shade(ramps.timber, random.between(0.3, 0.5) + 0.15 * (board % 2))),
  );
  const piles = times(Math.floor(length / 5) + 1, (pile) =>
    lathe(5, [
      [0.3, -4, palette.barkShade],
      [0.28, 2.1, palette.biscuit],
      [0, 2.18],
    ]).move([width / 2 + 0.1, 0, length - pile * 5 - 0.2]),
  );
  const beams = slab([width, 0.45, length], [0, QUAY_LEVEL - 0.55, length / 2], palette.bark);
  const solid = bottomless(slab([width, QUAY_LEVEL + 1.2, length], [0, -1.2, length / 2], palette.white));
  return { shape: Shape.join(...boards, beams, Shape.join(...piles).withMirror()), solid, radius: 0 };
}

export function archway(): Scenery {
  const stones = times(9, (index) =>
    slab(
      [1.3, index === 4 ? 1.7 : 1.2, 1.6 + 0.1 * (index % 2)],
      [0, 2.75, 0],
      shade(ramps.stone, index % 2 ? 0.55 : 0.9),
    )
      .turn([0, 0, (index - 4) * 20])
      .move([0, 3.4, 0]),
  );
  const post = Shape.join(
    slab([1.6, 0.7, 2], [0, 0, 0], palette.stoneShade),
    slab([1.2, 3, 1.5], [0, 0.4, 0], palette.stone),
    slab([1.6, 0.35, 2], [0, 3.1, 0], palette.stoneSun),
  );
  const flag = Shape.join(
    spar([0, 7.5, 0], [0, 11, 0], 0.08, palette.bark),
    streamer(2.8, 1.1, palette.coral).move([0, 11, 0]),
  );
  return {
    shape: Shape.join(...stones, post.move([3.4, 0, 0]).withMirror(), flag),
    solid: bulk([1.3, 5, 1.6]).move([3.4, 0, 0]).withMirror(),
    radius: 4,
  };
}

export function lamp(): Scenery {
  const shape = Shape.join(
    lathe(4, [
      [0.2, -1, palette.barkShade],
      [0.12, 3.2],
      [0.34, 3.3],
    ]),
    lathe(4, [
      [0, 4.1, palette.soot],
      [0.7, 4.1],
      [0, 4.7],
    ]),
  );
  return {
    shape,
    glow: lathe(4, [
      [0.32, 3.3],
      [0.5, 4.1],
    ]),
    radius: 0.6,
  };
}

export function goods(): Scenery {
  const shape = Shape.join(
    crate(1.4).move([-0.6, -0.05, 0]),
    crate(0.9).turn([0, 25, 0]).move([-0.6, 1.35, 0]),
    barrel(1.3).move([0.75, -0.05, 0]),
  );
  return { shape, solid: bulk([2.6, 1.35, 1.4]), radius: 1.8 };
}

/** An open boat, with a sail if it is given a colour for one. */
export function skiff(paint: Color, sail?: Color): Scenery {
  const shell = lathe(8, [
    [0, -0.4, paint],
    [0.75, -0.2],
    [1, 0.75, palette.cream],
    [1, 0.9],
    [0.85, 0.9, palette.leather],
    [0.7, 0.55],
    [0, 0.55],
  ]);
  const rig = sail
    ? [
        spar([0, 0, 0.8], [0, 6, 0.8], 0.08, palette.bark, 4),
        sheet(
          [
            [0, 1.6, 0.7],
            [0, 5.9, 0.7],
            [0.6, 1.7, -2.4],
          ],
          sail,
        ),
      ]
    : [];
  return {
    shape: Shape.join(shell.scale([1.15, 1, 2.9]), slab([2, 0.1, 0.5], [0, 0.72, -0.4], palette.bark), ...rig),
    radius: 3,
  };
}

export function grave(random: Random): Scenery {
  const color = cyclic([palette.driftwood, palette.stone], Math.floor(random.next() * 2));
  const cross = Shape.join(slab([0.3, 2.5, 0.22], [0, -0.5, 0], color), slab([1.2, 0.3, 0.26], [0, 1.15, 0], color));
  return { shape: cross.turn([random.spread(10), 0, random.spread(12)]), solid: trunk(0.15, 2), radius: 1 };
}
