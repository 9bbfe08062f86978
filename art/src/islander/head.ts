import { Vector3 } from "three";
import { ease, TAU, type Triple, times } from "../maths.ts";
import { mix, palette } from "../palette.ts";
import { blend } from "../rig/skeleton.ts";
import { decals, oval } from "../shape/decal.ts";
import { ellipsoid, loft, stitch } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";
import { EYE_HEIGHT } from "./skeleton.ts";

/** Open at the top, where the cap sits; widest low down, for a child's cheeks. */
function skull(): Shape {
  return loft(
    14,
    [
      [[0, 1.085, 0.02], 0, palette.skin],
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

function face(surface: Shape): Shape {
  const eye = decals(surface, [
    { outline: oval([0.108, EYE_HEIGHT], [0.035, 0.052], 10), color: palette.ink, layer: 1.5 },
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
      color: palette.hair,
    },
    { outline: oval([0.155, 1.228], [0.052, 0.04], 8), color: palette.blush, soft: true, layer: 1.5 },
  ]);
  const smile = decals(surface, [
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
  ]);
  const nose = ellipsoid([0.028, 0.026, 0.02], 6, 2, mix(palette.skin, palette.blush, 0.6));
  const ear = ellipsoid([0.045, 0.028, 0.055], 6, 2, mix(palette.skin, palette.blush, 0.25));
  return Shape.join(
    Shape.join(eye.withMirror(), glints).bind("Eyes"),
    Shape.join(
      browAndCheek.withMirror(),
      smile,
      nose.turn([90, 0, 0]).move([0, 1.262, 0.25]),
      ear.turn([90, 15, 0]).move([0.283, 1.285, 0.02]).withMirror(),
    ).bind("Head"),
  );
}

/** A point on an upright oval round the head; bearing 0 is the face. */
function around(degrees: number, radius: number, height: number): Vector3 {
  const angle = (TAU * degrees) / 360;
  return new Vector3(Math.sin(angle) * radius, height, Math.cos(angle) * radius * 0.92);
}

/** A ridged, pointed lock that hangs from under the cap. */
function lock([bearing, radius, height]: Triple, halfWidth: number, tip: Triple): Shape {
  const left = around(bearing - halfWidth, radius, height);
  const right = around(bearing + halfWidth, radius, height);
  const end = around(...tip);
  const ridge = around((bearing * 2 + tip[0]) / 3, Math.max(radius, tip[1]) + 0.022, (height * 3 + tip[2] * 2) / 5);
  return stitch(
    [
      [left, end, right],
      [ridge, ridge, ridge],
    ],
    [palette.hair],
  );
}

function hair(): Shape {
  const mop = loft(
    12,
    [
      [
        [0, 1.15, -0.06],
        [0.17, 0.14],
      ],
      [
        [0, 1.24, -0.04],
        [0.268, 0.222],
      ],
      [
        [0, 1.36, -0.02],
        [0.285, 0.25],
      ],
      [
        [0, 1.41, -0.02],
        [0.25, 0.19],
      ],
    ],
    { axis: [0, 1, 0] },
  ).keep((face) => face.every(({ position }) => position.z < 0));
  const fringe = [
    lock([-40, 0.252, 1.51], 22, [-54, 0.28, 1.375]),
    lock([-12, 0.245, 1.535], 22, [-30, 0.272, 1.425]),
    lock([14, 0.245, 1.535], 24, [0, 0.272, 1.4]),
    lock([40, 0.252, 1.51], 22, [50, 0.278, 1.39]),
  ];
  const sideburn = lock([72, 0.258, 1.475], 30, [74, 0.282, 1.3]);
  const nape = times(3, (index) =>
    lock([112 + index * 28, 0.284, 1.37], 22, [110 + index * 28, 0.29, 1.19 - index * 0.022]),
  );
  return Shape.join(mop, ...fringe, Shape.join(sideburn, ...nape).withMirror()).paint(({ position }) =>
    mix(palette.hairSun, palette.hair, ease(position.y, 1.45, 1.15)),
  );
}

export function head(): Shape {
  // Lifting the normals keeps the jaw out of shade, which would read as stubble.
  const surface = skull().map(({ normal }) => ({
    normal: normal
      .clone()
      .setY(Math.max(normal.y, normal.y * 0.3))
      .normalize(),
  }));
  const pompom = ellipsoid([0.072, 0.072, 0.072], 7, 5, palette.cream).move([0, 1.43, -0.445]);
  return Shape.join(Shape.join(surface, hair()).bind("Head"), face(surface), pompom.bind("Cap"));
}

/** A sailor's stocking cap, pushed back off the forehead. */
export function cap(): Shape {
  const knit = loft(12, [
    [[0, -0.04, 0], [0.25, 0.228], palette.tintShade],
    [
      [0, -0.014, 0],
      [0.3, 0.284],
    ],
    [
      [0, 0.05, 0],
      [0.294, 0.278],
    ],
    [[0, 0.062, 0], [0.262, 0.246], palette.tint],
    [
      [0, 0.125, -0.01],
      [0.232, 0.216],
    ],
    [
      [0, 0.172, -0.03],
      [0.18, 0.115],
    ],
    [
      [0, 0.195, -0.16],
      [0.125, 0.075],
    ],
    [
      [0, 0.195, -0.3],
      [0.062, 0.052],
    ],
    [[0, 0.115, -0.41], 0],
  ]);
  return knit
    .bind(({ y, z }) => blend(y > 0.1 ? z : 0, ["Head", -0.1], ["Cap", -0.32]))
    .turn([-19, 0, 0])
    .move([0, 1.455, -0.02]);
}
