import { ease } from "../maths.ts";
import type { Model } from "../model.ts";
import { mix, palette } from "../palette.ts";
import { blend, symmetric } from "../rig/skeleton.ts";
import { decals, oval } from "../shape/decal.ts";
import { ellipsoid, loft } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";
import { graze, hop } from "./clips.ts";

const bones = symmetric([
  { name: "Root", origin: [0, 0, 0] },
  { name: "Body", parent: "Root", origin: [0, 0.13, -0.06] },
  { name: "Head", parent: "Body", origin: [0, 0.22, 0.07] },
  { name: "Eyes", parent: "Head", origin: [0, 0.3, 0.2] },
  { name: "Nose", parent: "Head", origin: [0, 0.265, 0.22] },
  { name: "Tail", parent: "Body", origin: [0, 0.14, -0.2] },
  { name: "ForePaws", parent: "Body", origin: [0, 0.13, 0.07] },
  { name: "HindFeet", parent: "Root", origin: [0, 0.03, -0.075] },
  { name: "EarL", parent: "Head", origin: [0.045, 0.37, 0.1] },
  { name: "EarTipL", parent: "EarL", origin: [0.07, 0.49, 0.085] },
]);

function head(): Shape {
  const skull = loft(
    10,
    [
      [[0, 0.185, 0.125], 0, palette.white],
      [
        [0, 0.205, 0.13],
        [0.088, 0.08],
      ],
      [
        [0, 0.255, 0.13],
        [0.126, 0.112],
      ],
      [
        [0, 0.325, 0.122],
        [0.11, 0.102],
      ],
      [
        [0, 0.375, 0.115],
        [0.068, 0.066],
      ],
      [[0, 0.393, 0.11], 0],
    ],
    { axis: [0, 1, 0] },
  );
  const eye = decals(skull, [
    { outline: oval([0.058, 0.302], [0.018, 0.024], 8), color: palette.ink },
    { outline: oval([0.054, 0.311], [0.007, 0.008], 4), color: palette.white, layer: 1.6 },
  ]);
  const cheek = decals(skull, [
    { outline: oval([0.082, 0.258], [0.026, 0.02], 6), color: palette.pink, soft: true, layer: 0.7 },
  ]);
  const muzzle = ellipsoid([0.026, 0.02, 0.02], 5, 3, palette.white).move([0.019, 0.251, 0.231]).withMirror();
  const nose = ellipsoid([0.018, 0.012, 0.014], 4, 2, palette.blush).move([0, 0.272, 0.245]);
  return Shape.join(
    Shape.join(skull, cheek.withMirror()).bind("Head"),
    eye.withMirror().bind("Eyes"),
    Shape.join(muzzle, nose).bind("Nose"),
  );
}

function ear(): Shape {
  const outside = loft(6, [
    [[0, 0, 0], [0.02, 0.016], palette.white],
    [
      [0, 0.11, 0],
      [0.05, 0.026],
    ],
    [
      [0, 0.2, 0],
      [0.044, 0.022],
    ],
    [
      [0, 0.238, 0],
      [0.024, 0.013],
    ],
    [[0, 0.25, 0], 0],
  ]).paint(({ position }) => mix(palette.white, palette.biscuit, ease(position.y, 0.15, 0.25)));
  const lining = decals(outside, [
    {
      outline: [
        [0, 0.035],
        [0.023, 0.11],
        [0.018, 0.2],
        [0, 0.218],
        [-0.018, 0.2],
        [-0.023, 0.11],
      ],
      color: palette.pink,
    },
  ]);
  return Shape.join(outside, lining)
    .turn([-7, 18, -10])
    .move([0.043, 0.355, 0.105])
    .bind(({ y }) => blend(y, ["EarL", 0.42], ["EarTipL", 0.55]));
}

function body(): Shape {
  const trunk = ellipsoid([0.145, 0.18, 0.14], 10, 6, palette.white)
    .turn([72, 0, 0])
    .move([0, 0.152, -0.04])
    .paint(({ position }) => mix(palette.white, palette.cream, 0.6 * ease(position.y, 0.12, 0.28)))
    .bind(({ y, z }) => blend(y + z, ["Body", 0.25], ["Head", 0.55]));
  const haunch = ellipsoid([0.062, 0.085, 0.092], 6, 4, palette.white)
    .move([0.105, 0.105, -0.07])
    .bind(({ y }) => blend(y, ["HindFeet", 0.01], ["Body", 0.12]));
  const hindFoot = ellipsoid([0.044, 0.088, 0.034], 5, 4, palette.white).turn([-90, 12, 0]).move([0.112, 0.024, -0.02]);
  const forePaw = loft(5, [
    [[0.055, 0.14, 0.07], 0.036, palette.white],
    [
      [0.052, 0.035, 0.1],
      [0.028, 0.03],
    ],
    [
      [0.052, 0.008, 0.118],
      [0.03, 0.03],
    ],
    [[0.052, 0, 0.122], 0],
  ]);
  const tail = ellipsoid([0.058, 0.058, 0.058], 6, 4, palette.white).move([0, 0.15, -0.24]);
  const limbs = Shape.join(haunch, hindFoot.bind("HindFeet"), forePaw.bind("ForePaws"));
  return Shape.join(trunk, tail.bind("Tail"), limbs.withMirror());
}

export function rabbit(): Model {
  return { shape: Shape.join(head(), ear().withMirror(), body()), rig: { bones, clips: [graze, hop] } };
}
