import { ease } from "../maths.ts";
import type { Model } from "../model.ts";
import { palette } from "../palette.ts";
import { blink, type Clip, during, type Pose, stretch, wave } from "../rig/clip.ts";
import { sequence } from "../rig/sequence.ts";
import { type Bone, blend } from "../rig/skeleton.ts";
import { lathe, slab } from "../sea/forms.ts";
import { type Decal, decals } from "../shape/decal.ts";
import { bead } from "../shape/kit.ts";
import { ellipsoid } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";

const bones: Bone[] = [
  { name: "Body", origin: [0, 0, 0] },
  { name: "Tip", parent: "Body", origin: [0, 0.5, 0] },
  { name: "Eyes", parent: "Body", origin: [0, 0.42, 0.38] },
];

function wobbling(phase: number): Pose {
  return {
    Body: { scale: stretch(0.07 * wave(phase, 2)) },
    Tip: { turn: [0, 0, 12 * wave(phase, 1, 0.2)] },
    Eyes: blink(during(phase, 0.55, 0.7)),
  };
}

function hopping(phase: number): Pose {
  const flight = Math.max(0, (phase - 0.3) / 0.7);
  return {
    Body: { move: [0, 1.3 * flight * (1 - flight), 0], scale: stretch(-0.24 * wave(phase, 1, 0.15) - 0.04) },
    Tip: { turn: [18 * wave(phase, 1, 0.15), 0, 0] },
  };
}

const lunging = (phase: number): Pose =>
  sequence(phase, [
    [0, {}],
    [0.35, { Body: { move: [0, 0, -0.15], scale: stretch(-0.35) }, Tip: { turn: [-25, 0, 0] } }],
    [0.55, { Body: { move: [0, 0.28, 0.5], turn: [30, 0, 0], scale: stretch(0.3) }, Tip: { turn: [20, 0, 0] } }],
    [0.75, { Body: { move: [0, 0, 0.35], scale: stretch(-0.25) } }],
    [1, {}],
  ]);

const melting = (phase: number): Pose => ({
  ...sequence(phase, [
    [0, {}],
    [0.25, { Body: { scale: stretch(0.35) } }],
    [0.6, { Body: { scale: [1.6, 0.1, 1.6] } }],
    [1, { Body: { scale: [1.5, 0.13, 1.5] } }],
  ]),
  Eyes: blink(ease(phase, 0.2, 0.4)),
});

const clips: Clip[] = [
  { name: "Idle", seconds: 2, frames: 28, loops: true, pose: wobbling },
  { name: "Walk", seconds: 0.55, frames: 20, loops: true, pose: hopping },
  { name: "Attack", seconds: 0.6, frames: 20, loops: false, pose: lunging },
  { name: "Death", seconds: 0.6, frames: 16, loops: false, pose: melting },
];

export function slime(): Model {
  const { ink, white, leaf, leafSun, needle } = palette;
  const body = lathe(12, [
    [0, 0],
    [0.42, 0],
    [0.51, 0.1],
    [0.5, 0.26],
    [0.41, 0.45],
    [0.3, 0.6],
    [0.16, 0.68],
    [0, 0.7],
  ])
    .smooth()
    .paint(({ position: { y } }) =>
      needle
        .clone()
        .lerp(leaf, ease(y, 0, 0.15))
        .lerp(leafSun, ease(y, 0.15, 0.8))
        .lerp(palette.witchfire, 0.2),
    );
  const mouth: Decal = {
    outline: [
      [-0.1, 0.3],
      [-0.05, 0.23],
      [0.05, 0.23],
      [0.1, 0.3],
    ],
    color: ink,
    layer: 7,
  };
  const eye = Shape.join(
    ellipsoid([0.1, 0.115, 0.06], 8, 4, white),
    ellipsoid([0.055, 0.07, 0.035], 6, 3, ink).move([-0.01, 0, 0.045]),
    slab([0.22, 0.045, 0.07], [0, 0, 0], palette.needleShade).turn([0, 0, 20]).move([0, 0.075, 0.035]),
  )
    .turn([-32, 20, 0])
    .move([0.16, 0.45, 0.36]);
  const bubbles = Shape.join(
    bead(0.11, [0.17, 0.64, -0.08], leafSun),
    bead(0.07, [-0.06, 0.69, -0.14], leafSun),
    bead(0.08, [-0.33, 0.5, -0.17], leafSun),
  );
  const shape = Shape.join(
    Shape.join(body, bubbles, decals(body, [mouth])).bind(({ y }) => blend(y, ["Body", 0.5], ["Tip", 0.75])),
    eye.withMirror().bind("Eyes"),
  );
  return { shape, rig: { bones, clips } };
}
