import type { Color } from "three";
import { panel, patch } from "../games/pieces.ts";
import { cyclic, type Pair, times } from "../maths.ts";
import type { Model } from "../model.ts";
import { mix, palette, ramps, shade } from "../palette.ts";
import { divide } from "../props/masonry.ts";
import { Random } from "../random.ts";
import { dimmed, slab } from "../sea/forms.ts";
import { oval } from "../shape/decal.ts";
import { around, bead, boxAround, plate, prop, sticker } from "../shape/kit.ts";
import { Shape } from "../shape/shape.ts";

const { bark, cream, stone, tint, white } = palette;

/** The cottage's floor, inside its walls. */
const ROOM = { width: 10, depth: 8 } as const;
const WALL = 0.3;
const DOORWAY = 3;
const FOOTING = 0.3;

/** A shuttered window about the origin, on a wall that faces +Z. */
function casement(shutters: Color): Shape {
  const panes = [-0.22, 0.22].map((y) => panel(0.34, 0.38, y > 0 ? palette.haze : palette.sea).move([0.2, y, 0.05]));
  return Shape.join(
    slab([0.92, 1, 0.08], [0, -0.5, 0], white),
    Shape.join(...panes, slab([0.3, 1, 0.1], [0.63, -0.5, 0], shutters)).withMirror(),
  );
}

/** Its top is at the origin. */
function windowBox(): Shape {
  const blooms = times(4, (index) =>
    bead(0.1, [(index - 1.5) * 0.24, 0.1, 0.17], cyclic([palette.ruby, palette.goldSun], index), 4),
  );
  return Shape.join(
    slab([1.1, 0.2, 0.28], [0, -0.2, 0.14], bark),
    slab([1, 0.08, 0.22], [0, 0, 0.14], palette.leaf),
    ...blooms,
  );
}

function floorboards(): Shape {
  const random = new Random(30);
  const boards = times(ROOM.depth * 2, (row) =>
    divide([-ROOM.width / 2, ROOM.width / 2], 3 + (row % 2), random).map(([left, right]) =>
      patch(right - left, 0.5, shade(ramps.timber, (row % 2 ? 0.62 : 0.72) + random.spread(0.05))).move([
        (left + right) / 2,
        0,
        (row + 0.5) / 2 - ROOM.depth / 2,
      ]),
    ),
  );
  return Shape.join(...boards.flat());
}

/** A plastered wall along X, with a skirting and a tinted coping. */
function wall(length: number, height: number): Shape {
  return Shape.join(
    slab([length, height - 0.1, WALL - 0.08], [0, 0, 0], cream),
    slab([length, 0.2, WALL], [0, 0, 0], bark),
    slab([length, 0.1, WALL], [0, height - 0.1, 0], tint),
  );
}

/** Cut away like a doll's house: only the back wall has its full height. */
export function cottage(): Model {
  const [x, z] = [(ROOM.width + WALL) / 2, (ROOM.depth + WALL) / 2];
  const wing = (ROOM.width - DOORWAY) / 2;
  const walls: [name: string, shape: Shape][] = [
    ["back", wall(ROOM.width, 2.4).move([0, 0, -z])],
    ...[1, -1].flatMap((side): [string, Shape][] => {
      const name = side > 0 ? "east" : "west";
      return [
        [
          name,
          wall(ROOM.depth, 1.1)
            .turn([0, 90, 0])
            .move([side * x, 0, 0]),
        ],
        [`front_${name}`, wall(wing, 0.7).move([(side * (DOORWAY + wing)) / 2, 0, z])],
      ];
    }),
  ];
  const post = (height: number, [across, along]: Pair): Shape =>
    Shape.join(
      slab([0.32, height, 0.32], [across, 0, along], bark),
      bead(0.16, [across, height + 0.1, along], palette.leather),
    );
  const posts = Shape.join(
    post(2.5, [x, -z]),
    post(1.2, [x, z]),
    post(1, [DOORWAY / 2 + 0.15, z]),
    slab([0.18, 2.1, 0.28], [1.65, 0.2, -z], bark),
  );
  const windows = times(3, (index) => around(2, casement(tint).move([0, 1.4, 0.1])).move([(index - 1) * 3.3, 0, -z]));
  const footing = slab([ROOM.width + 2 * WALL + 0.1, FOOTING, ROOM.depth + 2 * WALL + 0.1], [0, -FOOTING, 0], stone);
  const step = slab([DOORWAY, FOOTING - 0.05, 0.6], [0, -FOOTING, z + 0.5], palette.stoneSun);
  return {
    ...prop(
      footing.map(({ position }) => ({ position: position.clone().setY(Math.min(position.y, -0.02)) })),
      step,
      floorboards(),
      ...walls.map(([, shape]) => shape),
      posts.withMirror(),
      ...windows,
      windowBox()
        .move([3.4, 0.45, z + 0.1])
        .withMirror(),
    ),
    colliders: [
      boxAround("floor", footing),
      boxAround("step", step),
      ...walls.map(([name, shape]) => boxAround(name, shape)),
    ],
  };
}

/** Courses of tiles on a ridge that runs along Z, `rise` above the origin. */
function roof(span: number, rise: number, length: number, color: Color): Shape {
  const slope = Math.hypot(span / 2, rise) * 1.18;
  const pitch = (Math.atan2(rise, span / 2) * 180) / Math.PI;
  const courses = times(4, (index) =>
    slab([slope / 4 + 0.05, span / 40, length], [0, 0, 0], dimmed(color, index % 2 ? 0.85 : 1))
      .turn([0, 0, 4])
      .move([((index + 0.5) * slope) / 4, 0.02, 0]),
  );
  const side = Shape.join(...courses)
    .turn([0, 0, -pitch])
    .move([0, rise, 0]);
  return Shape.join(
    side.withMirror(),
    slab([span / 14, span / 24, length + 0.06], [0, rise, 0], mix(color, cream, 0.25)),
  );
}

/** Its sill is at the origin, on a wall that faces +Z. */
function frontDoor(color: Color): Shape {
  const arch = (half: number, height: number): Pair[] => [
    [-half, 0],
    [half, 0],
    [half, height - 0.35],
    [half / 2, height],
    [-half / 2, height],
    [-half, height - 0.35],
  ];
  return Shape.join(
    plate(arch(0.68, 2.2), 0.14, bark),
    plate(arch(0.54, 2.06), 0.18, color),
    sticker(oval([0, 1.55], [0.2, 0.2], 8), 0.1, palette.haze),
    bead(0.06, [0.36, 1, 0.12], palette.gold),
    slab([1.6, 0.12, 0.6], [0, 0, 0.25], palette.stoneSun),
  );
}

/** Plastered walls on a stone plinth, with a gable at either end of Z. */
function shell(width: number, depth: number, eaves: number, rise: number, plaster: Color, tiles: Color): Shape {
  const half = width / 2;
  return Shape.join(
    plate(
      [
        [-half, 0],
        [half, 0],
        [half, eaves],
        [0, eaves + rise],
        [-half, eaves],
      ],
      depth,
      plaster,
    ),
    slab([width + 0.1, 0.4 + FOOTING, depth + 0.1], [0, -FOOTING, 0], stone),
    around(2, slab([0.22, eaves - 0.1, 0.22], [half - 0.05, 0, depth / 2 - 0.05], bark).withMirror()),
    slab([width + 0.08, 0.18, depth + 0.08], [0, 2.45, 0], bark),
    roof(width, rise, depth + 0.7, tiles).move([0, eaves, 0]),
  );
}

function chimney(x: number, top: number, z: number): Shape {
  return Shape.join(
    slab([0.6, 1.8, 0.6], [x, top - 2, z], stone),
    slab([0.76, 0.2, 0.76], [x, top - 0.2, z], palette.stoneSun),
    patch(0.4, 0.4, palette.soot).move([x, top + 0.01, z]),
  );
}

const dressedWindow = (shutters: Color): Shape => Shape.join(casement(shutters), windowBox().move([0, -0.58, 0]));

/** One storey, with its eaves to the street. */
export function house(): Model {
  const { teal } = palette;
  return {
    ...prop(
      shell(4, 6, 2.8, 1.6, cream, palette.terracotta).turn([0, 90, 0]),
      frontDoor(teal).move([0, 0, 2]),
      around(2, dressedWindow(teal).move([1.8, 1.5, 2]).withMirror()),
      casement(teal).turn([0, 90, 0]).move([3, 1.5, 0]).withMirror(),
      chimney(1.8, 5.1, -0.6),
    ),
    colliders: [boxAround("house", slab([6.1, 4, 4.1], [0, 0, 0], cream))],
  };
}

/** Two storeys, with its gable to the street. */
export function townhouse(): Model {
  const { coral } = palette;
  const upstairs = dressedWindow(coral).move([1, 3.55, 2]).withMirror();
  const attic = Shape.join(
    plate(oval([0, 5.1], [0.4, 0.4], 8), 0.1, white),
    sticker(oval([0, 5.1], [0.28, 0.28], 8), 0.06, palette.sea),
  );
  return {
    ...prop(
      shell(4.5, 4, 4.4, 2, palette.sand, palette.slate),
      frontDoor(coral).move([-1, 0, 2]),
      dressedWindow(coral).move([1, 1.5, 2]),
      around(2, Shape.join(upstairs, attic.move([0, 0, 2]))),
      casement(coral).turn([0, 90, 0]).move([2.25, 1.5, 0]).withMirror(),
      chimney(-1.2, 6.8, -0.8),
    ),
    colliders: [boxAround("house", slab([4.6, 6, 4.1], [0, 0, 0], cream))],
  };
}
