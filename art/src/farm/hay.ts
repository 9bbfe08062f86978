import { times } from "../maths.ts";
import type { Model } from "../model.ts";
import { palette, ramps, shade } from "../palette.ts";
import { boxCollider } from "../props/masonry.ts";
import { Random } from "../random.ts";
import { cushion, loft } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";

function bale(random: Random): Shape {
  const straw = cushion([1.3, 0.58, 0.7], 0.08).paint(({ normal }) => shade(ramps.straw, 0.5 + 0.4 * normal.y));
  const twine = loft(4, [
    [[0, -0.025, 0], 1, palette.leatherDark],
    [[0, 0.025, 0], 1],
  ])
    .turn([0, 45, 0])
    .scale([0.418, 1, 0.503])
    .turn([0, 0, 90])
    .move([0.3, 0, 0]);
  const wisps = times(12, (index) =>
    loft(3, [
      [[0, 0, 0], 0.025, shade(ramps.straw, index % 3 ? 1 : 0.2)],
      [[0, 0.28, 0], 0],
    ])
      .turn([random.between(55, 80), random.spread(180), 0])
      .move([random.spread(0.6), 0.26, random.spread(0.28)]),
  );
  return Shape.join(straw, twine.withMirror(), ...wisps);
}

/** Two bales side by side, and a third across them. */
export function hay(): Model {
  const random = new Random(18);
  return {
    shape: Shape.join(
      bale(random).turn([0, 3, 0]).move([0.04, 0.26, 0.36]),
      bale(random).turn([0, -2, 0]).move([-0.04, 0.26, -0.36]),
      bale(random).turn([0, 78, 0]).move([0, 0.82, 0]),
    ),
    colliders: [
      boxCollider("base", [
        [-0.68, 0.68],
        [-0.1, 0.55],
        [-0.72, 0.72],
      ]),
      boxCollider("top", [
        [-0.4, 0.4],
        [0.55, 1.11],
        [-0.66, 0.66],
      ]),
    ],
  };
}
