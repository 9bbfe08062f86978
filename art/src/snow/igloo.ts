import { Vector3 } from "three";
import { TAU, times } from "../maths.ts";
import type { Model } from "../model.ts";
import { palette, ramps, shade } from "../palette.ts";
import { Random } from "../random.ts";
import { circle, hull, polygon, stitch } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";

const RADIUS = 2;
const PORCH = { radius: 0.85, centre: 0.3, back: 1.5, front: 2.5 } as const;
const JOINT_DEPTH = 0.08;
/** Radians of latitude. The first course starts underground, so that the dome meets uneven snow. */
const COURSES = [
  { from: -0.2, to: 0.24, blocks: 14 },
  { from: 0.24, to: 0.52, blocks: 14 },
  { from: 0.52, to: 0.8, blocks: 12 },
  { from: 0.8, to: 1.08, blocks: 9 },
  { from: 1.08, to: 1.35, blocks: 6 },
];

/** A point on a block's face, where `u` and `v` run from 0 to 1, sunk by `depth`. */
type Patch = (u: number, v: number, depth: number) => Vector3;

/** Bevelled down to blue joints. Its bed overlaps its neighbours', because their corners do not line up. */
function snowBlock(patch: Patch, random: Random): Shape {
  const outline = (inset: number, depth: number): Vector3[] => [
    patch(inset, inset, depth),
    patch(1 - inset, inset, depth),
    patch(1 - inset, 1 - inset, depth),
    patch(inset, 1 - inset, depth),
  ];
  const [bed, top] = [outline(-0.1, JOINT_DEPTH * 2), outline(0.08, random.spread(0.015))];
  const color = shade(ramps.snow, random.between(0.6, 1));
  return Shape.join(stitch([bed, top], [color]), polygon(top, color))
    .smooth()
    .paint(({ position }) => (bed.includes(position) ? palette.snowShade : color));
}

function dome(random: Random): Shape {
  const blocks = COURSES.flatMap(({ from, to, blocks }, course) =>
    times(blocks, (block) =>
      snowBlock((u, v, depth) => {
        const polar = Math.PI / 2 - from - (to - from) * v;
        return new Vector3().setFromSphericalCoords(RADIUS - depth, polar, (TAU * (block + u + course / 2)) / blocks);
      }, random),
    ),
  );
  const keystone = stitch([circle(8, 0.62, 1.7), circle(8, 0.4, 1.97), circle(8, 0, 2.02)], [palette.snowSun]);
  return Shape.join(...blocks, keystone.smooth());
}

/** A point on the porch's arch, where `along` runs from 0 to 1, from +X over the top. Both ends are underground. */
function arch(along: number, radius: number, z: number): Vector3 {
  const angle = (along - 0.5) * 4.4;
  return new Vector3(-radius * Math.sin(angle), PORCH.centre + radius * 1.1 * Math.cos(angle), z);
}

const archway = (radius: number, z: number): Vector3[] => times(8, (index) => arch(index / 7, radius, z));

function porch(random: Random): Shape {
  const { radius, back, front } = PORCH;
  const blocks = times(14, (index) =>
    snowBlock(
      (u, v, depth) =>
        arch(((index % 7) + u) / 7, radius - depth, back + ((Math.floor(index / 7) + v) * (front - back)) / 2),
      random,
    ),
  );
  const doorway = archway(0.52, front - 0.2);
  const loops = [
    archway(radius - 0.12, front - 0.1),
    archway(radius - 0.08, front + 0.06),
    archway(0.56, front + 0.06),
    doorway,
  ];
  return Shape.join(
    ...blocks,
    stitch(loops, [palette.snow, palette.snowSun, palette.snowShade]),
    polygon(doorway, palette.navy),
  );
}

export function igloo(): Model {
  const random = new Random(21);
  const outline = [-0.2, 0.24, 0.8, 1.35].flatMap((angle) =>
    circle(10, RADIUS * Math.cos(angle), RADIUS * Math.sin(angle)),
  );
  return {
    shape: Shape.join(dome(random), porch(random)),
    colliders: [
      { name: "dome", shape: hull(outline) },
      { name: "porch", shape: hull([PORCH.back, PORCH.front + 0.06].flatMap((z) => archway(PORCH.radius, z))) },
    ],
  };
}
