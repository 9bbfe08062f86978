import type { Model } from "../model.ts";
import { boxCollider } from "../props/masonry.ts";
import { Random } from "../random.ts";
import { cushion } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";
import { frosted } from "./frost.ts";

/** The lowest course is sunk, so that the wall meets uneven ground. */
const COURSES = [
  { bottom: -0.3, top: 0.42, depth: 0.64, widths: [0.75, 0.75, 0.75, 0.75] },
  { bottom: 0.4, top: 0.82, depth: 0.58, widths: [0.42, 0.72, 0.72, 0.72, 0.42] },
  { bottom: 0.8, top: 1.2, depth: 0.52, widths: [0.75, 0.75, 0.75, 0.75] },
];

export function snowWall(): Model {
  const random = new Random(15);
  const blocks = COURSES.flatMap(({ bottom, top, depth, widths }) => {
    let edge = -1.5;
    return widths.map((width) => {
      edge += width;
      // Oversized, so that no daylight shows where bevels meet.
      return frosted(cushion([width + 0.05, top - bottom + 0.03, depth], 0.06), random.between(0.5, 0.75))
        .turn([0, random.spread(4), random.spread(1.5)])
        .move([edge - width / 2, (bottom + top) / 2 - 0.015, random.spread(0.02)]);
    });
  });
  return {
    shape: Shape.join(...blocks),
    colliders: [
      boxCollider("wall", [
        [-1.5, 1.5],
        [-0.3, 1.2],
        [-0.3, 0.3],
      ]),
    ],
  };
}
