import type { Color } from "three";
import type { Triple } from "../maths.ts";
import type { Model } from "../model.ts";
import { palette } from "../palette.ts";
import { decals, oval } from "../shape/decal.ts";
import { ellipsoid, loft } from "../shape/primitives.ts";
import { centreOf, Shape } from "../shape/shape.ts";
import { dogClips } from "./dog-clips.ts";
import { type Frame, quadrupedBones } from "./quadruped.ts";

const FRAME: Frame = {
  body: [0, 0.3, 0],
  neck: [0, 0.37, 0.2],
  eyes: [0, 0.475, 0.38],
  ear: [0.085, 0.53, 0.26],
  tail: [0, 0.34, -0.25],
  shoulder: [0.075, 0.27, 0.14],
  hip: [0.08, 0.27, -0.19],
};

function head(): Shape {
  const skull = ellipsoid([0.135, 0.118, 0.125], 10, 6, palette.soot).move([0, 0.455, 0.28]);
  // A narrow copy of the skull, which stands just proud of it from the muzzle over the crown.
  const blaze = ellipsoid([0.055, 0.124, 0.133], 10, 6, palette.white)
    .keep((face) => centreOf(face).z > -0.03)
    .move([0, 0.455, 0.28]);
  const muzzle = loft(8, [
    [[0, 0.415, 0.32], [0.085, 0.066], palette.white],
    [
      [0, 0.412, 0.44],
      [0.056, 0.046],
    ],
    [
      [0, 0.414, 0.48],
      [0.038, 0.032],
    ],
    [[0, 0.414, 0.49], 0],
  ]);
  const nose = ellipsoid([0.03, 0.022, 0.022], 6, 3, palette.ink).move([0, 0.436, 0.482]);
  const tongue = ellipsoid([0.026, 0.009, 0.045], 6, 2, palette.pink).turn([40, 0, 0]).move([0, 0.365, 0.455]);
  const eye = decals(skull, [
    { outline: oval([0.066, 0.484], [0.027, 0.031], 10), color: palette.cream },
    { outline: oval([0.063, 0.484], [0.022, 0.027], 10), color: palette.ink, layer: 1.8 },
    { outline: oval([0.067, 0.495], [0.008, 0.009], 5), color: palette.white, layer: 2.6 },
  ]);
  // Pricked, with the tip folded over, as a collie's is.
  const ear = loft(4, [
    [[0, -0.03, 0], [0.056, 0.035], palette.soot],
    [
      [0, 0.055, 0],
      [0.048, 0.024],
    ],
    [
      [0, 0.09, 0.025],
      [0.032, 0.015],
    ],
    [[0, 0.06, 0.075], 0],
  ]);
  return Shape.join(
    Shape.join(skull, blaze, muzzle, nose, tongue).bind("Head"),
    eye.withMirror().bind("Eyes"),
    ear.turn([0, 20, -28]).move(FRAME.ear).bind("EarL").withMirror(),
  );
}

function leg([x, y, z]: Triple, thigh: number, color: Color): Shape {
  return loft(
    6,
    [
      [[x, 0, z + 0.015], 0, palette.white],
      [
        [x, 0, z + 0.015],
        [0.046, 0.058],
      ],
      [
        [x, 0.045, z + 0.008],
        [0.04, 0.046],
      ],
      [[x, 0.1, z], 0.038, color],
      [
        [x, y, z],
        [0.052, thigh],
      ],
      [[x * 0.7, y + 0.07, z], 0],
    ],
    { axis: [0, 1, 0] },
  );
}

function body(): Shape {
  // The white ruff and tail tip show which way the dog faces from far above.
  const trunk = loft(8, [
    [[0, 0.31, -0.3], 0, palette.soot],
    [[0, 0.305, -0.25], 0.09],
    [
      [0, 0.3, -0.14],
      [0.115, 0.105],
    ],
    [[0, 0.295, 0.05], 0.125, palette.white],
    [
      [0, 0.31, 0.12],
      [0.148, 0.15],
    ],
    [
      [0, 0.34, 0.23],
      [0.115, 0.125],
    ],
    [[0, 0.36, 0.3], 0],
  ]);
  const tail = loft(6, [
    [[0, 0.33, -0.24], 0.03, palette.soot],
    [[0, 0.35, -0.36], 0.056],
    [[0, 0.4, -0.44], 0.06, palette.white],
    [[0, 0.46, -0.49], 0.042],
    [[0, 0.53, -0.5], 0],
  ]);
  const legs = Shape.join(
    leg(FRAME.shoulder, 0.056, palette.white).bind("ForelegL"),
    leg(FRAME.hip, 0.08, palette.soot).bind("HindLegL"),
  );
  return Shape.join(trunk.bind("Body"), tail.bind("Tail"), legs.withMirror());
}

export function dog(): Model {
  return { shape: Shape.join(head(), body()), rig: { bones: quadrupedBones(FRAME), clips: dogClips(FRAME) } };
}
