import { MathUtils, type Vector3 } from "three";
import { type Pair, TAU, times, vector } from "../maths.ts";
import type { Model } from "../model.ts";
import { mix, palette } from "../palette.ts";
import { blend } from "../rig/skeleton.ts";
import { decals, oval } from "../shape/decal.ts";
import { circle, loft, polygon, stitch } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";
import { avatar } from "./avatar.ts";
import { body, type Outfit, trunkWeights, tunic } from "./body.ts";
import { around, mop, sunlit } from "./hair.ts";
import { type Features, head } from "./head.ts";

const FEATURES: Features = {
  skin: palette.skinCopper,
  blush: palette.blushCopper,
  brows: palette.silverSun,
  marks: [
    {
      outline: [
        [0.055, 1.388],
        [0.115, 1.388],
        [0.182, 1.368],
        [0.13, 1.426],
        [0.064, 1.422],
      ],
      color: palette.silverSun,
      layer: 2,
    },
  ],
  // It is drawn on the beard instead.
  mouth: [],
};

const OUTFIT: Outfit = {
  skin: palette.skinCopper,
  cuffs: palette.gold,
  belt: palette.soot,
  trousers: palette.cream,
  turnUps: palette.sheepskin,
  shins: palette.soot,
  shoes: palette.soot,
};

function beard(): Shape {
  const whiskers = loft(
    10,
    [
      [[0, 0.96, 0.2], 0],
      [
        [0, 1.03, 0.14],
        [0.14, 0.125],
      ],
      [
        [0, 1.13, 0.06],
        [0.245, 0.215],
      ],
      [
        [0, 1.205, 0.025],
        [0.283, 0.25],
      ],
      [
        [0, 1.225, 0.02],
        [0.23, 0.2],
      ],
    ],
    { axis: [0, 1, 0] },
  ).paint(({ position }) => mix(palette.silverSun, palette.silver, (1.15 - position.y) * 2));
  const moustache = loft(5, [
    [[0, 0, 0], 0, palette.white],
    [
      [0, 0.055, 0],
      [0.033, 0.028],
    ],
    [[-0.004, 0.115, -0.02], 0.021],
    [[-0.05, 0.165, -0.04], 0],
  ]);
  const smile = decals(whiskers, [
    {
      outline: [
        [-0.05, 1.185],
        [-0.034, 1.152],
        [0, 1.14],
        [0.034, 1.152],
        [0.05, 1.185],
      ],
      color: palette.mouth,
    },
  ]);
  return Shape.join(whiskers, smile, moustache.turn([0, 0, -100]).move([-0.008, 1.226, 0.275]).withMirror());
}

function hair(): Shape {
  const sideburns = loft(
    5,
    [
      [[0.235, 1.15, 0.09], 0.03],
      [
        [0.25, 1.27, 0.085],
        [0.04, 0.052],
      ],
      [
        [0.245, 1.38, 0.04],
        [0.045, 0.085],
      ],
      [
        [0.215, 1.46, 0],
        [0.04, 0.11],
      ],
    ],
    { axis: [0, 1, 0] },
  ).withMirror();
  const pigtail = loft(5, [
    [[0, 1.26, -0.23], 0.04],
    [[0, 1.17, -0.29], 0.032],
    [[0, 1.08, -0.28], 0.062],
    [[0, 0.93, -0.24], 0],
  ]);
  const bow = polygon(
    [vector([0, 1.18, -0.335]), vector([0.1, 1.235, -0.3]), vector([0.1, 1.12, -0.31])],
    palette.navy,
  );
  return Shape.join(
    sunlit(Shape.join(mop(), sideburns, pigtail), palette.silver, palette.silverSun),
    bow.twoSided().withMirror(),
    beard(),
  ).bind("Head");
}

function tricorn(): Shape {
  const sides = 18;
  /** Drawn out into three corners, one over the face, and folded up between them. Each pair is a radius and a height. */
  const loop = (fold: Pair, corner: Pair): Vector3[] =>
    times(sides, (side) => {
      const folded = Math.abs(Math.sin((1.5 * TAU * side) / sides));
      const radius = MathUtils.lerp(corner[0], fold[0], folded ** 0.8);
      return around((360 * side) / sides, radius, MathUtils.lerp(corner[1], fold[1], folded));
    });
  const edge = loop([0.3, 0.2], [0.48, 0.095]);
  const outside = stitch(
    [loop([0.262, -0.03], [0.262, -0.03]), loop([0.298, 0.16], [0.455, 0.058]), edge],
    [palette.navy, palette.gold],
  );
  const inside = stitch(
    [edge, loop([0.27, 0.18], [0.43, 0.09]), circle(sides, 0.18, 0.08)],
    [palette.gold, palette.navy],
  );
  const crown = loft(9, [
    [[0, 0.03, 0], 0.245, palette.navy],
    [[0, 0.19, 0], 0.17],
    [[0, 0.235, 0], 0],
  ]);
  const plume = loft(5, [
    [[0.2, 0.12, 0.14], 0, palette.tint],
    [
      [0.25, 0.235, 0.04],
      [0.05, 0.035],
    ],
    [
      [0.3, 0.26, -0.1],
      [0.075, 0.04],
    ],
    [
      [0.35, 0.235, -0.23],
      [0.06, 0.035],
    ],
    [[0.39, 0.16, -0.33], 0],
  ]);
  return Shape.join(outside.smooth(), inside.smooth(), crown, plume)
    .turn([-9, 0, 0])
    .move([0, 1.44, -0.005])
    .bind("Head");
}

/** Open at the front, to leave the knees room. */
function coatTails(): Shape {
  return loft(
    10,
    [
      [[0, 0.37, -0.04], [0.3, 0.235], palette.gold],
      [[0, 0.41, -0.035], [0.29, 0.228], palette.tint],
      [
        [0, 0.69, 0],
        [0.195, 0.153],
      ],
    ],
    { axis: [0, 1, 0] },
  )
    .keep((face) => face.every(({ position }) => position.z < 0.09))
    .bind(trunkWeights)
    .twoSided();
}

function trimmings(coat: Shape): Shape {
  const epaulette = loft(6, [
    [[0, -0.05, 0], 0.088, palette.goldShade],
    [[0, 0, 0], 0.085, palette.gold],
    [[0, 0.03, 0], 0],
  ]);
  const buttons = decals(
    coat,
    [0.8, 0.89].map((y) => ({ outline: oval([0.06, y], [0.02, 0.02], 5), color: palette.gold, layer: 2 })),
  );
  return Shape.join(
    epaulette
      .turn([0, 0, -22])
      .move([0.205, 1.03, 0])
      .bind(({ x }) => blend(x, ["Spine", 0.1], ["ArmL", 0.36])),
    buttons.bind(trunkWeights),
  ).withMirror();
}

export function captain(): Model {
  const coat = tunic();
  return avatar(head(FEATURES, hair()), tricorn(), body(OUTFIT), coat, coatTails(), trimmings(coat));
}
