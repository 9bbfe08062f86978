import { Vector3 } from "three";
import { cyclic, ease, TAU, type Triple, times, vector } from "../maths.ts";
import type { Model } from "../model.ts";
import { mix, palette } from "../palette.ts";
import { ellipsoid, loft, polygon, stitch } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";
import { avatar } from "./avatar.ts";
import { body, type Outfit, tunic } from "./body.ts";
import { shoulderStrap } from "./gear.ts";
import { around, mop } from "./hair.ts";
import { type Features, head, LASHES } from "./head.ts";
import { EYE_HEIGHT } from "./skeleton.ts";

const FEATURES: Features = {
  skin: palette.skinDeep,
  blush: palette.blushDeep,
  brows: palette.curls,
  eyeMarks: [LASHES],
  mouth: [
    {
      outline: [
        [-0.072, 1.222],
        [-0.052, 1.182],
        [-0.02, 1.164],
        [0.02, 1.164],
        [0.052, 1.182],
        [0.072, 1.222],
        [0, 1.213],
      ],
      color: palette.mouth,
      layer: 1.8,
    },
    {
      outline: [
        [-0.06, 1.215],
        [-0.044, 1.193],
        [0, 1.185],
        [0.044, 1.193],
        [0.06, 1.215],
        [0, 1.209],
      ],
      color: palette.white,
      layer: 2.6,
    },
  ],
};

const OUTFIT: Outfit = {
  skin: palette.skinDeep,
  cuffs: palette.cream,
  belt: palette.barkShade,
  trousers: palette.needleShade,
  turnUps: palette.cream,
  shins: palette.gold,
  shoes: palette.gold,
};

/** The left half, and the middle line: bearing, distance from the head's axis, height and radius. */
const CURLS: [...Triple, radius: number][] = [
  [0, 0.165, 1.57, 0.135],
  [38, 0.24, 1.52, 0.11],
  [74, 0.29, 1.44, 0.115],
  [108, 0.3, 1.32, 0.115],
  [148, 0.26, 1.26, 0.12],
  [180, 0.29, 1.4, 0.135],
  [130, 0.28, 1.47, 0.135],
  [80, 0.17, 1.575, 0.13],
  [180, 0.16, 1.565, 0.145],
];

function curls(): Shape {
  const balls = CURLS.flatMap(([bearing, reach, y, radius]) =>
    (bearing % 180 ? [bearing, -bearing] : [bearing]).map((side) => ({ centre: around(side, reach, y), radius, side })),
  );
  const core = { centre: new Vector3(0, 1.38, -0.01), radius: 0.265 };
  const puffs = balls.map((ball) => {
    // Faces inside the head or another curl are dropped, to stay within the triangle budget.
    const others = [core, ...balls.filter((other) => other !== ball)];
    const isBuried = (point: Vector3): boolean =>
      others.some(({ centre, radius }) => point.distanceTo(centre) < radius * 0.92);
    return ellipsoid([ball.radius, ball.radius, ball.radius], 6, 4, palette.curls)
      .turn([0, ball.side, 0])
      .paint(({ normal }) => mix(palette.curls, palette.curlsSun, ease(normal.y, -0.6, 1)))
      .move(ball.centre.toArray())
      .keep((face) => !face.every(({ position }) => isBuried(position)));
  });
  const filling = Shape.join(mop(), ellipsoid([0.29, 0.23, 0.24], 6, 3, palette.curls).move([0, 1.47, -0.06]));
  return Shape.join(
    ...puffs,
    filling.paint(() => palette.curls),
  ).bind("Head");
}

function spectacles(): Shape {
  const loop = (radius: number): Vector3[] =>
    times(10, (side) => new Vector3(radius * Math.cos((TAU * side) / 10), radius * Math.sin((TAU * side) / 10), 0));
  const rim = stitch([loop(0.086), loop(0.071)], [palette.goldSun])
    .turn([0, 19, 0])
    .move([0.112, EYE_HEIGHT, 0.248]);
  const wire = (from: Triple, to: Triple): Shape => {
    const corners = [from, to, to, from].map((end, index) => vector(end).setY(end[1] + (index < 2 ? -0.007 : 0.007)));
    return polygon(corners, palette.goldSun);
  };
  const bridge = wire([0, 1.332, 0.276], [0.04, 1.325, 0.273]);
  const arm = wire([0.188, 1.32, 0.222], [0.295, 1.345, 0.04]);
  return Shape.join(rim, bridge, arm).withMirror().bind("Head");
}

/** Lies along +Y and faces +Z. */
function petal(length: number, width: number): Shape {
  const outline: Triple[] = [
    [0, 0, 0],
    [width / 2, length * 0.55, 0.015],
    [width * 0.3, length * 0.9, 0.01],
    [-width * 0.3, length * 0.9, 0.01],
    [-width / 2, length * 0.55, 0.015],
  ];
  return polygon(outline.map(vector), palette.white).twoSided();
}

function hibiscus(): Shape {
  const petals = times(5, (index) => petal(0.115, 0.1).turn([0, 0, 72 * index]));
  const bloom = Shape.join(...petals).paint(({ position }) => mix(palette.coral, palette.pink, position.length() * 8));
  const heart = ellipsoid([0.025, 0.025, 0.025], 4, 2, palette.goldSun).move([0, 0, 0.012]);
  return Shape.join(bloom, heart).turn([-12, -42, 0]).move([-0.265, 1.5, 0.235]).bind("Head");
}

function collar(): Shape {
  return loft(
    8,
    [
      [[0, 1.015, 0.01], [0.178, 0.145], palette.cream],
      [
        [0, 1.13, 0],
        [0.09, 0.085],
      ],
    ],
    { axis: [0, 1, 0.12] },
  ).bind("Spine");
}

function basket(): Shape {
  const wicker = loft(
    7,
    [
      [[0, 0.64, 0], 0, palette.strawShade],
      [[0, 0.65, 0], [0.115, 0.085], palette.straw],
      [[0, 0.77, 0], [0.145, 0.105], palette.strawShade],
      [[0, 0.81, 0], [0.152, 0.11], palette.strawSun],
      [[0, 0.89, 0], [0.17, 0.12], palette.barkShade],
      [[0, 0.86, 0], 0],
    ],
    { axis: [0, 1, 0] },
  );
  const fronds = times(5, (index) => {
    const fan = index - 2;
    const frond = polygon(
      [vector([0, 0, 0]), vector([0.055, 0.22, 0]), vector([0, 0.37, 0]), vector([-0.055, 0.22, 0])],
      cyclic([palette.leafSun, palette.leaf], index),
    );
    return frond
      .map(() => ({ normal: new Vector3(0, 1, 0) }))
      .twoSided()
      .turn([-18 - 5 * (index % 2), 0, -fan * 26])
      .move([fan * 0.03, 0.82, 0]);
  });
  return Shape.join(
    Shape.join(wicker, ...fronds)
      .move([0, 0, -0.235])
      .bind("Pack"),
    shoulderStrap().withMirror().bind("Spine"),
  );
}

export function botanist(): Model {
  return avatar(head(FEATURES, curls()), spectacles(), hibiscus(), body(OUTFIT), tunic(), collar(), basket());
}
