import { ease } from "../maths.ts";
import type { Model } from "../model.ts";
import { mix, palette } from "../palette.ts";
import { blink, bothSides, type Clip, during, type Pose, stretch, wave } from "../rig/clip.ts";
import { sequence } from "../rig/sequence.ts";
import { blend, symmetric } from "../rig/skeleton.ts";
import { slab, spar } from "../sea/forms.ts";
import { bead } from "../shape/kit.ts";
import { ellipsoid, loft } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";

const bones = symmetric([
  { name: "Body", origin: [0, 0.27, -0.1] },
  { name: "Head", parent: "Body", origin: [0, 0.32, 0.2] },
  { name: "Eyes", parent: "Head", origin: [0, 0.41, 0.38] },
  { name: "Tail", parent: "Body", origin: [0, 0.22, -0.4] },
  { name: "TailTip", parent: "Tail", origin: [0, 0.14, -0.68] },
  { name: "ForelegL", parent: "Body", origin: [0.13, 0.2, 0.12] },
  { name: "HindlegL", parent: "Body", origin: [0.19, 0.2, -0.22] },
]);

const swish = (phase: number, degrees: number): Pose => ({
  Tail: { turn: [0, degrees * wave(phase), 0] },
  TailTip: { turn: [0, 1.5 * degrees * wave(phase, 1, 0.2), 0] },
});

const sniffing = (phase: number): Pose => ({
  Body: { scale: stretch(0.025 * wave(phase, 2)) },
  Head: { turn: [-6 + 5 * wave(phase, 6) * during(phase, 0, 0.6), 16 * wave(phase, 1, 0.25), 0] },
  ...swish(phase, 14),
});

const scurrying = (phase: number): Pose => ({
  Body: { move: [0, 0.03 + 0.03 * wave(phase, 1, 0.1), 0], turn: [7 * wave(phase, 1, 0.35), 0, 0] },
  Head: { turn: [-6 * wave(phase, 1, 0.4), 0, 0] },
  ...swish(phase, 12),
  ...bothSides((side) => ({
    Foreleg: { turn: [-50 * wave(phase, 1, 0.15 + side * 0.05), 0, 0] },
    Hindleg: { turn: [50 * wave(phase, 1, 0.1 + side * 0.05), 0, 0] },
  })),
});

const REARING: Pose = {
  Body: { move: [0, 0.06, -0.1], turn: [-32, 0, 0] },
  Tail: { turn: [45, 0, 0] },
  ...bothSides(() => ({ Foreleg: { turn: [-45, 0, 0] }, Hindleg: { turn: [32, 0, 0] } })),
};

const BITING: Pose = {
  Body: { move: [0, 0.05, 0.4], turn: [10, 0, 0] },
  Head: { turn: [14, 0, 0] },
  Tail: { turn: [20, 0, 0] },
  ...bothSides(() => ({ Foreleg: { turn: [-40, 0, 0] }, Hindleg: { turn: [50, 0, 0] } })),
};

const BELLY_UP: Pose = {
  Body: { move: [0, -0.04, 0], turn: [0, 0, 165] },
  Head: { turn: [14, 15, 0] },
  Tail: { turn: [35, 25, 0] },
  ...bothSides((side) => ({ Foreleg: { turn: [-20, 0, side * 20] }, Hindleg: { turn: [20, 0, side * 20] } })),
};

const biting = (phase: number): Pose =>
  sequence(phase, [
    [0, {}],
    [0.35, REARING],
    [0.55, BITING],
    [1, {}],
  ]);

const dying = (phase: number): Pose => ({
  ...sequence(phase, [
    [0, {}],
    [0.35, { Body: { move: [0, 0.35, 0], turn: [0, 0, 85] } }],
    [0.7, BELLY_UP],
    [1, BELLY_UP],
  ]),
  Eyes: blink(ease(phase, 0.3, 0.5)),
});

const clips: Clip[] = [
  { name: "Idle", seconds: 2.4, frames: 36, loops: true, pose: sniffing },
  { name: "Walk", seconds: 0.3, frames: 12, loops: true, pose: scurrying },
  { name: "Attack", seconds: 0.6, frames: 20, loops: false, pose: biting },
  { name: "Death", seconds: 0.6, frames: 16, loops: false, pose: dying },
];

export function rat(): Model {
  const { bark, biscuit, pink } = palette;
  const furred = (shape: Shape): Shape => shape.paint(({ normal }) => mix(bark, biscuit, 0.15 - 0.8 * normal.y));
  const body = loft(8, [
    [[0, 0.24, -0.46], 0],
    [[0, 0.27, -0.37], 0.17],
    [[0, 0.3, -0.18], 0.24],
    [[0, 0.29, 0.05], 0.2],
    [[0, 0.31, 0.26], 0.11],
  ]);
  const skull = loft(8, [
    [[0, 0.34, 0.12], 0],
    [[0, 0.35, 0.2], 0.14],
    [[0, 0.35, 0.32], 0.15],
    [[0, 0.3, 0.48], 0.075],
    [[0, 0.28, 0.57], 0],
  ]);
  const ear = Shape.join(
    ellipsoid([0.1, 0.11, 0.03], 8, 4, bark),
    ellipsoid([0.07, 0.08, 0.02], 6, 3, pink).move([0, 0, 0.022]),
  )
    .turn([-25, 20, -25])
    .move([0.15, 0.51, 0.22]);
  const whiskers = [0.02, -0.05].map((z) => spar([0.04, 0.3, 0.5], [0.22, 0.32, 0.5 + z], 0.007, palette.cream, 3));
  const tooth = slab([0.03, 0.08, 0.015], [0.018, 0.19, 0.52], palette.white);
  const head = Shape.join(
    furred(skull),
    bead(0.04, [0, 0.29, 0.56], pink),
    Shape.join(ear, tooth, ...whiskers).withMirror(),
  );
  const tail = loft(5, [
    [[0, 0.23, -0.4], 0.045, pink],
    [[0, 0.15, -0.58], 0.036],
    [[0, 0.14, -0.74], 0.028],
    [[0, 0.2, -0.88], 0.02],
    [[0, 0.3, -0.95], 0],
  ]);
  const leg = (x: number, z: number, girth: number): Shape =>
    Shape.join(
      ellipsoid([girth * 0.7, 0.12, girth], 5, 3, bark).move([x, 0.15, z]),
      ellipsoid([0.05, 0.03, 0.085], 5, 3, pink).move([x, 0.03, z + 0.04]),
    );
  const shape = Shape.join(
    furred(body).bind("Body"),
    head.bind("Head"),
    bead(0.036, [0.09, 0.42, 0.39], palette.ruby).withMirror().bind("Eyes"),
    tail.bind(({ z }) => blend(z, ["Tail", -0.55], ["TailTip", -0.8])),
    Shape.join(leg(0.13, 0.12, 0.07).bind("ForelegL"), leg(0.19, -0.22, 0.12).bind("HindlegL")).withMirror(),
  );
  return { shape, rig: { bones, clips } };
}
