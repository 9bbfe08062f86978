import { type Pair, times } from "../maths.ts";
import type { Model } from "../model.ts";
import { palette } from "../palette.ts";
import { blend } from "../rig/skeleton.ts";
import { decals, oval } from "../shape/decal.ts";
import { ellipsoid, loft, type Ring } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";
import { avatar } from "./avatar.ts";
import { body, type Outfit, tunic } from "./body.ts";
import { lock, mop, sunlit } from "./hair.ts";
import { type Features, head, LASHES } from "./head.ts";

const FRECKLES: Pair[] = [
  [0.098, 1.238],
  [0.13, 1.222],
  [0.152, 1.246],
];

const FEATURES: Features = {
  skin: palette.skinTan,
  blush: palette.blushTan,
  brows: palette.freckle,
  eyeMarks: [LASHES],
  marks: FRECKLES.map((at) => ({ outline: oval(at, [0.008, 0.008], 3), color: palette.freckle, layer: 2.5 })),
};

const OUTFIT: Outfit = {
  skin: palette.skinTan,
  cuffs: palette.white,
  belt: palette.coral,
  trousers: palette.navy,
  turnUps: palette.cream,
  shins: palette.skinTan,
  shoes: palette.leatherDark,
};

/** Its lower end follows `Pack`, so it bounces at a run and stays by the shoulder when the head turns. */
function braid(): Shape {
  const plaits = times(8, (index): Ring => {
    const weave = index % 2 ? (index % 4) * 0.012 - 0.024 : 0;
    const radius = (index % 2 ? 0.07 : 0.043) - index * 0.002;
    const color = index % 2 ? palette.blond : palette.blondSun;
    return [[0.2 + 0.125 * Math.sin(index * 0.24) + weave, 1.27 - index * 0.048, -0.13 - index * 0.006], radius, color];
  });
  return loft(5, [
    ...plaits,
    [[0.325, 0.895, -0.178], 0.03, palette.coral],
    [[0.328, 0.862, -0.18], 0.034, palette.blondSun],
    [[0.335, 0.825, -0.185], 0.055],
    [[0.36, 0.75, -0.19], 0],
  ]).bind(({ y }) => blend(y, ["Head", 1.25], ["Pack", 0.8]));
}

function hair(): Shape {
  const fringe = Shape.join(
    lock([17, 0.238, 1.525], 22, [42, 0.28, 1.405]),
    lock([48, 0.248, 1.5], 26, [68, 0.284, 1.33]),
    lock([84, 0.262, 1.45], 26, [102, 0.285, 1.25]),
  );
  const top = sunlit(Shape.join(mop(), fringe.withMirror()), palette.blond, palette.blondSun);
  return Shape.join(top.bind("Head"), braid().withMirror());
}

function bandana(): Shape {
  const dome = loft(
    12,
    [
      [[0, -0.035, 0], [0.255, 0.235], palette.tintShade],
      [[0, -0.015, 0], [0.296, 0.282], palette.tint],
      [
        [0, 0.095, 0],
        [0.27, 0.256],
      ],
      [
        [0, 0.19, 0],
        [0.175, 0.165],
      ],
      [[0, 0.235, 0], 0],
    ],
    { axis: [0, 1, 0] },
  );
  // Decals land on the front, so the dome is turned to face each one.
  const dots = times(8, (index) => {
    const bearing = 45 * index;
    const dot = {
      outline: oval([0, index % 2 ? 0.135 : 0.04], [0.03, index % 2 ? 0.02 : 0.028], 6),
      color: palette.white,
      layer: 1.5,
    };
    return decals(dome.turn([0, -bearing, 0]), [dot]).turn([0, bearing, 0]);
  });
  const knot = ellipsoid([0.05, 0.045, 0.045], 5, 3, palette.tintShade).move([0, 0.02, -0.29]);
  const end = loft(4, [
    [[0.01, 0.02, -0.29], 0, palette.tint],
    [
      [0.085, -0.02, -0.37],
      [0.055, 0.022],
    ],
    [[0.14, -0.1, -0.43], 0],
  ]);
  return Shape.join(dome, knot, end.withMirror(), ...dots)
    .bind(({ z }) => blend(z, ["Head", -0.32], ["Cap", -0.55]))
    .turn([-19, 0, 0])
    .move([0, 1.455, -0.015]);
}

function stripedShirt(): Shape {
  return tunic({
    trunk: [
      [[0, 0.54, 0], 0, palette.navy],
      [
        [0, 0.58, 0],
        [0.205, 0.14],
      ],
      [[0, 0.73, 0], [0.185, 0.145], palette.white],
      [[0, 0.79, 0], [0.19, 0.15], palette.tint],
      [[0, 0.845, 0.005], [0.195, 0.155], palette.white],
      [[0, 0.9, 0.005], [0.193, 0.152], palette.tint],
      [[0, 0.955, 0], [0.185, 0.143], palette.white],
      [[0, 1.01, 0], [0.17, 0.126], palette.tint],
      [
        [0, 1.105, 0],
        [0.07, 0.065],
      ],
    ],
    sleeve: [
      [[0.13, 1.05, 0], 0, palette.tint],
      [[0.19, 0.98, 0], 0.072, palette.white],
      [[0.215, 0.92, 0], 0.069, palette.tint],
      [[0.238, 0.86, 0], 0.066, palette.white],
      [[0.261, 0.8, 0], 0.065, palette.tint],
      [[0.283, 0.735, 0], 0.068],
    ],
  });
}

export function sailor(): Model {
  return avatar(head(FEATURES, hair()), bandana(), body(OUTFIT), stripedShirt());
}
