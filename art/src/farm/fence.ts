import type { Model } from "../model.ts";
import { palette } from "../palette.ts";
import { boxCollider } from "../props/masonry.ts";
import { Random } from "../random.ts";
import { loft } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";
import { plank } from "./timber.ts";

export function fence(): Model {
  const random = new Random(10);
  const post = loft(4, [
    [[0, -0.3, 0], 0.14, palette.bark],
    [[0, 1.02, 0], 0.14, palette.biscuit],
    [[0, 1.1, 0], 0],
  ])
    .turn([0, 45, 0])
    .faceted();
  // The end posts stand on the very ends, so that two lengths share one, in line or at a corner.
  const posts = [-2, 0, 2].map((x) => post.move([x, 0, 0]));
  const rails = [-1, 1].flatMap((x) =>
    [0.38, 0.8].map((y) =>
      plank(
        [
          [-1, 1],
          [-0.085, 0.085],
          [-0.055, 0.055],
        ],
        random.between(0.45, 0.65),
      )
        .turn([0, 0, random.spread(1.8)])
        .move([x, y, 0]),
    ),
  );
  // Taller than it looks, so that it cannot be jumped.
  return {
    shape: Shape.join(...posts, ...rails),
    colliders: [
      boxCollider("fence", [
        [-2, 2],
        [0, 1.6],
        [-0.1, 0.1],
      ]),
    ],
  };
}
