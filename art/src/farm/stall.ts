import type { Color } from "three";
import { cyclic, type Pair, type Triple, times, vector } from "../maths.ts";
import type { Model } from "../model.ts";
import { palette } from "../palette.ts";
import { boxCollider } from "../props/masonry.ts";
import { ellipsoid, polygon } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";
import { plank } from "./timber.ts";

const STRIPES = 9;
const AWNING_WIDTH = 3.2;
/** Height and depth, from back to front. It stops short of the counter's edge, so the wares show from above. */
const AWNING: Pair[] = [
  [2.3, -1.15],
  [2.62, -0.75],
  [2.7, -0.3],
  [2.58, 0.15],
  [2.3, 0.55],
];
const COUNTER = 0.8;

function awning(): Shape {
  const half = AWNING_WIDTH / STRIPES / 2;
  const stripes = times(STRIPES, (stripe) => {
    const panels = times(AWNING.length - 1, (index): Triple[] => {
      const [[y, z], [nextY, nextZ]] = [cyclic(AWNING, index), cyclic(AWNING, index + 1)];
      return [
        [-half, y, z],
        [-half, nextY, nextZ],
        [half, nextY, nextZ],
        [half, y, z],
      ];
    });
    const scallops = [cyclic(AWNING, 0), cyclic(AWNING, -1)].map(([y, z]) =>
      times(
        5,
        (index): Triple => [
          -half * Math.cos((index * Math.PI) / 4),
          y - 0.22 * Math.sqrt(Math.sin((index * Math.PI) / 4)),
          z,
        ],
      ),
    );
    const color = stripe % 2 ? palette.cream : palette.coral;
    const cloth = [...panels, ...scallops].flatMap((corners) => [corners, corners.toReversed()]);
    return Shape.join(...cloth.map((corners) => polygon(corners.map(vector), color))).move([
      (2 * stripe + 1 - STRIPES) * half,
      0,
      0,
    ]);
  });
  return Shape.join(...stripes);
}

function tray(color: Color): Shape {
  const wares = times(6, (index) =>
    ellipsoid([0.12, 0.115, 0.12], 6, 4, color).move([((index % 3) - 1) * 0.22, 0.16, index < 3 ? 0.11 : -0.11]),
  );
  return Shape.join(
    plank(
      [
        [-0.39, 0.39],
        [-0.08, 0.12],
        [-0.27, 0.27],
      ],
      0.1,
    ),
    ...wares,
  ).turn([12, 0, 0]);
}

export function stall(): Model {
  const posts = [-1, 0.35].map((z) =>
    plank(
      [
        [1.36, 1.5],
        [-0.3, 2.34],
        [z - 0.07, z + 0.07],
      ],
      0.1,
    ),
  );
  const beam = plank(
    [
      [1.38, 1.48],
      [2.16, 2.28],
      [-1.1, 0.5],
    ],
    0.3,
  );
  const boards = times(7, (index) => {
    const left = -1.4 + index * 0.4;
    return plank(
      [
        [left, left + 0.4],
        [-0.3, COUNTER - 0.1],
        [0.3, 0.95 + (index % 2) * 0.03],
      ],
      index % 2 ? 0.5 : 0.35,
    );
  });
  const top = plank(
    [
      [-1.52, 1.52],
      [COUNTER - 0.1, COUNTER],
      [0.2, 1.1],
    ],
    0.65,
  );
  const back = [0.4, 0.85, 1.3].map((y) =>
    plank(
      [
        [-1.4, 1.4],
        [y - 0.15, y + 0.15],
        [-1.03, -0.97],
      ],
      0.4,
    ),
  );
  const trays = [palette.carrot, palette.white, palette.leafSun].map((color, index) =>
    tray(color).move([(index - 1) * 0.92, COUNTER + 0.03, 0.76]),
  );
  return {
    shape: Shape.join(awning(), Shape.join(...posts, beam).withMirror(), ...boards, top, ...back, ...trays),
    colliders: [
      boxCollider("stall", [
        [-1.5, 1.5],
        [-0.3, 2.3],
        [-1.1, 1.1],
      ]),
    ],
  };
}
