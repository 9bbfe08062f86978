import { Vector3 } from "three";
import { ease, times } from "../maths.ts";
import type { Model } from "../model.ts";
import { mix, palette, ramps, shade } from "../palette.ts";
import { Random } from "../random.ts";
import { circle, loft, polygon, type Ring, stitch } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";
import { foliage } from "./foliage.ts";

/** Trunks reach below the origin so that they meet the ground on a slope. */
const ROOT_DEPTH = -0.6;
const COLLIDER_TOP = 4;

function tree(trunkRadius: number, ...parts: Shape[]): Model {
  const [bottom, top] = [circle(6, trunkRadius, ROOT_DEPTH), circle(6, trunkRadius, COLLIDER_TOP)];
  const ends = [top, bottom.toReversed()].map((end) => polygon(end, palette.bark));
  const prism = Shape.join(stitch([bottom, top], [palette.bark]), ...ends);
  return { shape: Shape.join(...parts), colliders: [{ name: "trunk", shape: prism }] };
}

function wood(sides: number, rings: readonly Ring[]): Shape {
  return loft(sides, rings, { axis: [0, 1, 0] })
    .paint(({ position }) =>
      mix(palette.barkShade, palette.bark, ease(position.y, -0.8, 0.8) - 0.7 * ease(position.y, 2, 4.5)),
    )
    .faceted(0.6);
}

export function oak(): Model {
  const trunk = wood(6, [
    [[0, ROOT_DEPTH, 0], 1.05],
    [[0, 0.55, 0], 0.52],
    [[0.1, 2.1, 0], 0.42],
    [[-0.15, 4.6, 0], 0.36],
  ]);
  const boughs = [
    wood(4, [
      [[0.1, 1.9, 0], 0.36],
      [[1.9, 3.9, 0.4], 0.16],
    ]),
    wood(4, [
      [[0.05, 2.2, 0], 0.34],
      [[-1.8, 4.1, 0.5], 0.16],
    ]),
  ];
  const crown = foliage(
    [
      [[0, 6.1, 0], [2.5, 2, 2.4], 32],
      [[2.1, 4.6, 0.5], [1.8, 1.4, 1.75], 21],
      [[-2.1, 4.9, 0.5], [1.8, 1.4, 1.7], 21],
      [[-0.1, 4.7, -1.8], [1.9, 1.4, 1.7], 20],
      [[-0.1, 4.6, 1.9], [1.45, 1.15, 1.35], 16],
    ],
    ramps.leaf,
    new Random(11),
  );
  return tree(0.58, trunk, ...boughs, crown);
}

/** One tier of boughs: a cone whose hem alternates between drooping points and notches. */
function pineSkirt(base: number, height: number, radius: number, points: number, random: Random): Shape {
  const twist = random.spread(Math.PI);
  const hem = times(points * 2, (index) => {
    const [reach, rise] = index % 2 ? [0.78, 0.14] : [random.between(0.95, 1.08), random.spread(0.04)];
    return new Vector3().setFromCylindricalCoords(
      radius * reach,
      twist + (Math.PI * index) / points,
      base + rise * height,
    );
  });
  const hub = (y: number): Vector3[] => hem.map(() => new Vector3(0, y, 0));
  const top = stitch([hem, hub(base + height)], [palette.needle])
    .smooth()
    .faceted(0.6);
  return Shape.join(
    stitch([hub(base + height * 0.25), hem], [palette.needleShade]),
    top.paint(({ position: { x, y, z } }) =>
      shade(ramps.needle, (0.75 * Math.hypot(x, z)) / radius + ease(y, 5, 11.5) * 0.55),
    ),
  );
}

/** `dress` may add to each tier, which stands on the origin and is `height` tall. */
export function pine(dress: (tier: Shape, height: number) => Shape = (tier) => tier): Model {
  const random = new Random(23);
  const trunk = wood(6, [
    [[0, ROOT_DEPTH, 0], 0.72],
    [[0, 0.5, 0], 0.38],
    [[0, 4, 0], 0.27],
  ]);
  const skirts = times(6, (tier) => {
    const height = 3.3 - tier * 0.26;
    return dress(pineSkirt(0, height, 2.8 - tier * 0.39, 10 - Math.ceil(tier * 0.6), random), height)
      .turn([random.spread(3), 0, random.spread(3)])
      .move([0, 2.9 + tier * 1.22, 0]);
  });
  return tree(0.42, trunk, ...skirts);
}

export function birch(): Model {
  const stem = (y: number, color = palette.cream): Ring => [[0.1 * Math.sin(y * 1.3), y, 0], 0.22 - y * 0.022, color];
  const scars = [0.6, 1.35, 2.15];
  const rings = [stem(ROOT_DEPTH), ...scars.flatMap((y) => [stem(y), stem(y + 0.1)]), stem(4.2)];
  // Each scar goes only part of the way round, on a different side from the last.
  const trunk = loft(5, rings).paint((_, face) => {
    const scar = scars.find((y) => face.every(({ position }) => Math.abs(position.y - y - 0.05) < 0.09));
    const facing =
      scar !== undefined && face[0].normal.dot(new Vector3(Math.sin(scar * 3), 0, Math.cos(scar * 3))) > -0.3;
    return facing ? palette.mortar : palette.cream;
  });
  const bough = loft(3, [
    [[0.03, 2.3, 0], 0.1, palette.cream],
    [[0.95, 3.5, 0.2], 0.06],
  ]);
  const crown = foliage(
    [
      [[0.15, 6.05, 0], [1, 1.05, 1], 17],
      [[-0.55, 4.95, 0.3], [1.3, 1.1, 1.25], 21],
      [[0.65, 4.75, -0.5], [1.25, 1.1, 1.25], 21],
      [[1, 3.7, 0.45], [1.05, 0.8, 1], 17],
      [[-0.7, 3.6, -0.35], [1.15, 0.85, 1.1], 17],
    ],
    ramps.gold,
    new Random(5),
  );
  return tree(0.3, trunk, bough, crown);
}
