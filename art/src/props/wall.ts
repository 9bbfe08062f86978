import type { Pair } from "../maths.ts";
import type { Model } from "../model.ts";
import { Random } from "../random.ts";
import { Shape } from "../shape/shape.ts";
import { block, boxCollider, course, divide, stone, without } from "./masonry.ts";

const LENGTH: Pair = [-2, 2];

export function wall(): Model {
  const random = new Random(14);
  const dressing = { roughness: 0.045, moss: 0.08 };
  const courses = [
    course([LENGTH, [-0.4, 0.3], [-0.31, 0.31]], 5, random, dressing),
    course([LENGTH, [0.28, 0.58], [-0.29, 0.29]], 7, random, dressing),
    course([LENGTH, [0.56, 0.8], [-0.27, 0.27]], 6, random, dressing),
    course([LENGTH, [0.78, 1.02], [-0.25, 0.25]], 8, random, dressing),
  ];
  // Cope stones stand on edge and lean on each other.
  const copes = divide(LENGTH, 14, random).map(([from, to]) => {
    const half = (to - from) / 2;
    const cope = stone(
      [
        [-half, half],
        [-0.04, random.between(0.22, 0.32)],
        [-0.27, 0.27],
      ],
      random,
      { moss: 0.35 },
    );
    return without(cope, [0, -1, 0])
      .turn([0, random.spread(5), random.between(2, 12)])
      .move([from + half, 1, 0]);
  });
  // Keeps daylight out of the joints.
  const hearting = without(
    block([
      [-1.93, 1.93],
      [-0.4, 1],
      [-0.16, 0.16],
    ]),
    [0, -1, 0],
  );
  return {
    shape: Shape.join(...courses, ...copes, hearting),
    colliders: [boxCollider("wall", [LENGTH, [-0.4, 1.3], [-0.3, 0.3]])],
  };
}
