import type { Color } from "three";
import { mix, palette } from "../palette.ts";
import { type Decal, decals, oval } from "../shape/decal.ts";
import { ellipsoid, loft } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";
import { EYE_HEIGHT } from "./skeleton.ts";

export interface Features {
  skin: Color;
  blush: Color;
  brows: Color;
  /** Drawn round the left eye and mirrored. They blink with it. */
  eyeMarks?: readonly Decal[];
  /** Drawn on the left of the face and mirrored. */
  marks?: readonly Decal[];
  /** Replaces the open smile. */
  mouth?: readonly Decal[];
}

export const LASHES: Decal = {
  outline: [
    [0.128, 1.325],
    [0.168, 1.362],
    [0.115, 1.358],
  ],
  color: palette.ink,
  layer: 1.5,
};

const SMILE: Decal[] = [
  {
    outline: [
      [-0.064, 1.226],
      [-0.047, 1.188],
      [-0.02, 1.17],
      [0.02, 1.17],
      [0.047, 1.188],
      [0.064, 1.226],
      [0, 1.215],
    ],
    color: palette.mouth,
  },
  {
    outline: [
      [-0.028, 1.18],
      [0, 1.172],
      [0.028, 1.18],
      [0.014, 1.193],
      [-0.014, 1.193],
    ],
    color: palette.pink,
    layer: 1.8,
  },
];

/** Open at the top, where the hat sits; widest low down, for a child's cheeks. */
function skull(skin: Color): Shape {
  return loft(
    14,
    [
      [[0, 1.085, 0.02], 0, skin],
      [
        [0, 1.11, 0.02],
        [0.155, 0.145],
      ],
      [
        [0, 1.17, 0.015],
        [0.24, 0.212],
      ],
      [
        [0, 1.255, 0.01],
        [0.275, 0.24],
      ],
      [
        [0, 1.38, 0],
        [0.268, 0.245],
      ],
      [
        [0, 1.48, 0],
        [0.245, 0.228],
      ],
      [
        [0, 1.56, 0],
        [0.14, 0.14],
      ],
    ],
    { axis: [0, 1, 0] },
  ).keep((face) => face.some(({ position }) => position.z > -0.06 || position.y < 1.15));
}

function face(surface: Shape, { skin, blush, brows, eyeMarks = [], marks = [], mouth = SMILE }: Features): Shape {
  const eye = decals(surface, [
    { outline: oval([0.108, EYE_HEIGHT], [0.035, 0.052], 10), color: palette.ink, layer: 1.5 },
    ...eyeMarks,
  ]);
  // Both glints sit on the same side, as they would under one sun.
  const glints = decals(
    surface,
    [-0.098, 0.118].map((x) => ({
      outline: oval([x, EYE_HEIGHT + 0.02], [0.013, 0.015], 5),
      color: palette.white,
      layer: 2.5,
    })),
  );
  const browAndCheek = decals(surface, [
    {
      outline: [
        [0.07, 1.396],
        [0.112, 1.4],
        [0.152, 1.384],
        [0.116, 1.418],
        [0.074, 1.412],
      ],
      color: brows,
    },
    { outline: oval([0.155, 1.228], [0.052, 0.04], 8), color: blush, soft: true, layer: 1.5 },
    ...marks,
  ]);
  const nose = ellipsoid([0.028, 0.026, 0.02], 6, 2, mix(skin, blush, 0.6));
  const ear = ellipsoid([0.045, 0.028, 0.055], 6, 2, mix(skin, blush, 0.25));
  return Shape.join(
    Shape.join(eye.withMirror(), glints).bind("Eyes"),
    Shape.join(
      browAndCheek.withMirror(),
      decals(surface, mouth),
      nose.turn([90, 0, 0]).move([0, 1.262, 0.25]),
      ear.turn([90, 15, 0]).move([0.283, 1.285, 0.02]).withMirror(),
    ).bind("Head"),
  );
}

/** `hair` comes already bound, and must cover the back of the skull. */
export function head(features: Features, hair: Shape): Shape {
  // Lifting the normals keeps the jaw out of shade, which would read as stubble.
  const surface = skull(features.skin).map(({ normal }) => ({
    normal: normal
      .clone()
      .setY(Math.max(normal.y, normal.y * 0.3))
      .normalize(),
  }));
  return Shape.join(surface.bind("Head"), hair, face(surface, features));
}
