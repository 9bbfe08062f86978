import { type Color, Vector3 } from "three";
import { cyclic, type Triple, times, vector } from "../maths.ts";
import type { Model } from "../model.ts";
import { mix, palette, ramps } from "../palette.ts";
import { Random } from "../random.ts";
import { loft, polygon } from "../shape/primitives.ts";
import { centreOf, normalOf, Shape } from "../shape/shape.ts";
import { foliage } from "./foliage.ts";

const GOLDEN_ANGLE = 137.5;

/** Thin leaves take the ground's normal, so they are lit like it and never flicker dark. */
function leaf(corners: readonly Triple[], color: Color): Shape {
  return polygon(corners.map(vector), color)
    .map(() => ({ normal: new Vector3(0, 1, 0) }))
    .twoSided();
}

function blade(halfWidth: number, tip: Triple, tipColor: Color): Shape {
  const root = mix(palette.groundGrass, palette.leaf, 0.5);
  return leaf([[-halfWidth, -0.05, 0], [halfWidth, -0.05, 0], tip], root).paint(({ position }) =>
    position.y > 0 ? tipColor : root,
  );
}

export function grass(): Model {
  const random = new Random(3);
  const blades = times(12, (index) => {
    const tip: Triple = [random.spread(0.08), random.between(0.4, 0.5) - index * 0.018, 0.05 + index * 0.017];
    return blade(0.05, tip, mix(palette.leafSun, palette.goldSun, random.between(0, 0.3)))
      .move([0, 0, 0.02 + index * 0.008])
      .turn([0, index * GOLDEN_ANGLE, 0]);
  });
  return { shape: Shape.join(...blades) };
}

function daisy(): Shape {
  const petal = leaf(
    [
      [0, 0, 0],
      [-0.042, 0.018, 0.082],
      [0, 0.02, 0.118],
      [0.042, 0.018, 0.082],
    ],
    palette.white,
  );
  const heart = loft(5, [
    [[0, 0.012, 0], 0.038, palette.gold],
    [[0, 0.035, 0], 0],
  ]);
  return Shape.join(heart, ...times(5, (index) => petal.turn([0, index * 72, 0])));
}

function tulip(color: Color): Shape {
  const cup = loft(3, [
    [[0, -0.02, 0], 0, color],
    [[0, 0.03, 0], 0.062],
    [[0, 0.13, 0], 0],
  ]);
  // Leaning each petal's tip outwards opens the bud into a cup.
  const petals = cup
    .keep((face) => centreOf(face).y > 0.03)
    .map(({ position }, face) => ({
      position: position.y > 0.1 ? position.clone().addScaledVector(normalOf(face).setY(0), 0.055) : position,
    }));
  return Shape.join(
    cup.keep((face) => centreOf(face).y < 0.03),
    petals.twoSided(),
  );
}

export function flowers(): Model {
  const blooms = [daisy(), tulip(palette.violet), tulip(palette.coral), daisy(), tulip(palette.gold)];
  const stalks = blooms.map((bloom, index) => {
    const [height, lean] = [0.4 - index * 0.04, 0.08];
    // Widest at the top, so the bloom never seems to float.
    const stem = leaf(
      [
        [0, -0.1, 0],
        [0.014, height, lean],
        [-0.014, height, lean],
      ],
      palette.leafShade,
    );
    return Shape.join(stem, bloom.turn([22, 0, 0]).move([0, height, lean]))
      .move([0, 0, 0.05 + index * 0.02])
      .turn([0, index * GOLDEN_ANGLE, 0]);
  });
  return { shape: Shape.join(...stalks, blade(0.06, [0, 0.22, 0.2], palette.leafSun)) };
}

export function bush(): Model {
  const leaves = foliage(
    [
      [[0, 0.45, 0], [0.72, 0.68, 0.68], 21],
      [[0.62, 0.22, 0.15], [0.52, 0.48, 0.5], 12],
      [[-0.55, 0.2, -0.15], [0.5, 0.45, 0.52], 12],
    ],
    ramps.leaf,
    new Random(17),
  );
  const perches = leaves.faces.filter((face) => normalOf(face).y > 0.1 && centreOf(face).y > 0.42);
  const berry = loft(4, [
    [[0, -0.01, 0], 0.08, palette.coral],
    [[0, 0.06, 0], 0],
  ]);
  const berries = times(6, (index) => {
    const face = cyclic(perches, Math.floor((index * perches.length) / 6));
    const { x, y, z } = normalOf(face);
    return berry
      .turn([(Math.acos(y) * 180) / Math.PI, (Math.atan2(x, z) * 180) / Math.PI, 0])
      .move(centreOf(face).toArray());
  });
  return { shape: Shape.join(leaves, ...berries) };
}
