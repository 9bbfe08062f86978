import { death } from "../islander/death.ts";
import { gaits } from "../islander/gaits.ts";
import { AT_EASE } from "../islander/gestures.ts";
import { idle } from "../islander/idle.ts";
import { bones, LEG } from "../islander/skeleton.ts";
import type { Model } from "../model.ts";
import { palette } from "../palette.ts";
import type { Clip, Pose } from "../rig/clip.ts";
import { sequence } from "../rig/sequence.ts";
import { dimmed, lathe, slab, spar } from "../sea/forms.ts";
import { bead, plate } from "../shape/kit.ts";
import { ellipsoid } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";
import { longBone, skull } from "./skull.ts";

const { cream, white } = palette;

/** The islander's bones for what a skeleton does not have. */
const UNUSED = ["Cap", "Scarf", "ScarfTip", "Pack"];

const RAISED: Pose = {
  Spine: { turn: [-14, -30, 0] },
  Head: { turn: [8, 24, 0] },
  ArmR: { turn: [-135, -35, -10] },
  ForearmR: { turn: [-25, 0, 0] },
  ArmL: { turn: [-40, 0, 20] },
};

const STRUCK: Pose = {
  Spine: { turn: [24, 28, 0] },
  Head: { turn: [-18, -22, 0] },
  ArmR: { turn: [-35, 0, 0] },
  ForearmR: { turn: [12, 0, 0] },
  ArmL: { turn: [35, 0, 20] },
};

const attack: Clip = {
  name: "Attack",
  seconds: 0.6,
  frames: 18,
  loops: false,
  pose: (phase) =>
    sequence(phase, [
      [0, AT_EASE],
      [0.35, RAISED],
      [0.55, STRUCK],
      [0.65, STRUCK],
      [1, AT_EASE],
    ]),
};

function trunk(): Shape {
  const rib = (radius: number, y: number): Shape =>
    lathe(8, [
      [0, y, cream],
      [radius, y - 0.02],
      [radius, y + 0.025, white],
      [0, y + 0.04],
    ])
      .scale([1, 1, 0.75])
      .smooth();
  const chest = Shape.join(
    rib(0.13, 0.82),
    rib(0.17, 0.91),
    rib(0.18, 1),
    spar([0, 0.66, 0], [0, 1.14, 0], 0.04, palette.stone).smooth(),
    ellipsoid([0.11, 0.13, 0.08], 6, 3, palette.soot).move([0, 0.92, 0]),
  );
  const kilt = lathe(8, [
    [0, 0.56, palette.wine],
    [0.21, 0.52],
    [0.16, 0.67, palette.leatherDark],
    [0.16, 0.72],
    [0, 0.72],
  ]).scale([1, 1, 0.8]);
  return Shape.join(chest.bind("Spine"), kilt.smooth().bind("Hips"));
}

function limbs(): Shape {
  const shaft = (from: number, to: number): Shape => spar([LEG.x, from, 0], [LEG.x, to, 0], 0.036, cream).smooth();
  return Shape.join(
    longBone([0.19, 0.99, 0], [0.255, 0.82, 0], 0.032).bind("ArmL"),
    spar([0.255, 0.82, 0], [0.305, 0.65, 0], 0.03, cream).smooth().bind("ForearmL"),
    bead(0.065, [0.305, 0.65, 0], white).bind("ForearmL"),
    shaft(LEG.knee, LEG.hip).bind("ThighL"),
    Shape.join(shaft(0.06, LEG.knee), bead(0.062, [LEG.x, LEG.knee, 0], white, 5)).bind("ShinL"),
    ellipsoid([0.075, 0.055, 0.13], 6, 3, white).move([LEG.x, 0.055, 0.05]).bind("FootL"),
  ).withMirror();
}

/** It points ahead from the right fist. */
function cleaver(): Shape {
  return Shape.join(
    plate(
      [
        [-0.04, 0.1],
        [0.04, 0.1],
        [0.09, 0.5],
        [-0.04, 0.64],
      ],
      0.04,
      palette.flintSun,
    ),
    slab([0.2, 0.04, 0.07], [0, 0.07, 0], palette.rust),
    spar([0, -0.1, 0], [0, 0.08, 0], 0.025, palette.leatherDark, 4),
  )
    .turn([0, -90, 0])
    .turn([100, 0, 0])
    .move([-0.305, 0.65, 0])
    .bind("ForearmR");
}

export function skeleton(): Model {
  const eyes = bead(0.03, [0.108, 1.39, 0.235], palette.lava, 4).withMirror().bind("Eyes");
  const walk = gaits.filter(({ name }) => name === "Walk");
  return {
    shape: Shape.join(skull().move([0, 1.08, 0]).bind("Head"), trunk(), limbs(), cleaver()),
    glows: [{ name: "Eyes", shape: eyes, light: dimmed(palette.lava, 0.9) }],
    rig: { bones: bones.filter(({ name }) => !UNUSED.includes(name)), clips: [idle, ...walk, attack, death] },
  };
}
