import { type Color, MathUtils } from "three";
import { palette } from "../palette.ts";
import { blend } from "../rig/skeleton.ts";
import { box, ellipsoid, loft, type Ring } from "../shape/primitives.ts";
import { Shape, type Weights } from "../shape/shape.ts";
import { LEG } from "./skeleton.ts";

export interface Outfit {
  skin: Color;
  cuffs: Color;
  belt: Color;
  trousers: Color;
  /** The band below the knee: the top of a boot, or a rolled trouser leg. */
  turnUps: Color;
  shins: Color;
  shoes: Color;
}

const UPRIGHT = { axis: [0, 1, 0] } as const;

const armWeights = ({ y }: { y: number }): Weights =>
  y > 0.92 ? blend(y, ["ArmL", 0.96], ["Spine", 1.12]) : blend(y, ["ForearmL", 0.76], ["ArmL", 0.88]);

export function trunkWeights({ x, y }: { x: number; y: number }): Weights {
  if (y > 0.6) return blend(y, ["Hips", 0.64], ["Spine", 0.88]);
  // The hem follows the thighs, or they would cut through it at a run.
  const left = MathUtils.clamp(0.5 + x / 0.5, 0, 1);
  return { Hips: 0.45, ThighL: 0.55 * left, ThighR: 0.55 * (1 - left) };
}

const TRUNK: Ring[] = [
  [[0, 0.61, 0], 0, palette.tintShade],
  [[0, 0.54, 0], [0.24, 0.185], palette.tint],
  [
    [0, 0.71, 0],
    [0.185, 0.145],
  ],
  [
    [0, 0.87, 0.005],
    [0.195, 0.155],
  ],
  [
    [0, 1.0, 0],
    [0.175, 0.13],
  ],
  [
    [0, 1.08, 0],
    [0.09, 0.08],
  ],
];

const SLEEVE: Ring[] = [
  [[0.13, 1.05, 0], 0, palette.tint],
  [[0.19, 0.98, 0], 0.072],
  [[0.255, 0.82, 0], 0.064],
  [[0.283, 0.735, 0], 0.068],
];

/** Other rings make another garment. The trunk's run upwards, and the left sleeve's down from the shoulder. */
export function tunic({ trunk = TRUNK, sleeve = SLEEVE }: { trunk?: Ring[]; sleeve?: Ring[] } = {}): Shape {
  return Shape.join(loft(10, trunk, UPRIGHT).bind(trunkWeights), loft(6, sleeve).bind(armWeights).withMirror());
}

function hand({ skin, cuffs }: Outfit): Shape {
  const mitten = loft(6, [
    [[0.279, 0.748, 0], 0.074, cuffs],
    [[0.292, 0.705, 0], 0.072, skin],
    [[0.293, 0.7, 0], 0.044],
    [
      [0.305, 0.655, 0.003],
      [0.058, 0.068],
    ],
    [
      [0.31, 0.605, 0.003],
      [0.046, 0.054],
    ],
    [[0.31, 0.582, 0], 0],
  ]);
  const thumb = ellipsoid([0.024, 0.026, 0.04], 4, 2, skin).move([0.288, 0.662, 0.062]);
  return Shape.join(mitten, thumb).bind("ForearmL");
}

function leg({ trousers, turnUps, shins, shoes }: Outfit): Shape {
  const shaft = loft(
    6,
    [
      [[0, 0.62, 0], 0.088, trousers],
      [[0, 0.43, 0.004], 0.082],
      [[0, 0.31, 0], 0.07, turnUps],
      [[0, 0.315, 0], 0.098],
      [[0, 0.235, 0], 0.088, shins],
      [[0, 0.23, 0], 0.072],
      [[0, 0.09, 0], 0.07],
    ],
    { axis: [0, -1, 0] },
  ).bind(({ y }) =>
    y > 0.2 ? blend(y, ["ShinL", 0.27], ["ThighL", 0.5]) : blend(y, ["FootL", 0.03], ["ShinL", 0.22]),
  );
  const boot = loft(
    8,
    [
      [[0, 0, 0.045], 0, palette.biscuit],
      [
        [0, 0, 0.045],
        [0.086, 0.145],
      ],
      [[0, 0.03, 0.045], [0.09, 0.15], shoes],
      [
        [0, 0.105, 0.042],
        [0.074, 0.125],
      ],
      [[0, 0.145, 0.02], 0],
    ],
    { ...UPRIGHT, roundness: 0.8 },
  );
  return Shape.join(shaft, boot.bind("FootL")).move([LEG.x, 0, 0]);
}

function belt(color: Color): Shape {
  const strap = loft(10, [
    [[0, 0.68, 0], [0.202, 0.16], color],
    [
      [0, 0.74, 0],
      [0.194, 0.154],
    ],
  ]);
  const buckle = box([0.075, 0.07, 0.025], palette.gold).move([0, 0.71, 0.152]);
  return Shape.join(strap, buckle).bind(trunkWeights);
}

/** Everything below the neck that is neither tinted nor carried. */
export function body(outfit: Outfit): Shape {
  return Shape.join(Shape.join(hand(outfit), leg(outfit)).withMirror(), belt(outfit.belt));
}
