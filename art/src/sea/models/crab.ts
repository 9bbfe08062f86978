import { type Triple, times } from "../../maths.ts";
import type { Model } from "../../model.ts";
import { mix, palette } from "../../palette.ts";
import { bothSides, type Clip, type Pose, wave } from "../../rig/clip.ts";
import { type Bone, symmetric } from "../../rig/skeleton.ts";
import { ellipsoid } from "../../shape/primitives.ts";
import { Shape } from "../../shape/shape.ts";
import { spar } from "../forms.ts";

const hip = (leg: number): Triple => [0.26, 0.22, 0.06 - leg * 0.11];

const BONES: Bone[] = symmetric([
  { name: "Root", origin: [0, 0, 0] },
  { name: "Body", parent: "Root", origin: [0, 0.26, 0] },
  { name: "ClawL", parent: "Body", origin: [0.24, 0.26, 0.14] },
  ...times(3, (leg) => ({ name: `Leg${leg}L`, parent: "Root", origin: hip(leg) })),
]);

/** `stride` is 0 at rest and 1 at a walk. */
function scuttle(name: string, seconds: number, stride: number): Clip {
  const legs = (phase: number, side: number): Pose =>
    Object.fromEntries(
      times(3, (leg) => {
        const peak = (leg + (side + 1) / 2) / 2;
        const lift = Math.max(0, wave(phase, 1, peak - 0.25));
        return [`Leg${leg}`, { turn: [0, -side * stride * 24 * wave(phase, 1, peak), side * stride * 20 * lift] }];
      }),
    );
  const pose = (phase: number): Pose => ({
    Body: { move: [0, 0.012 * wave(phase, 1 + stride), 0], turn: [0, 0, (2 + 3 * stride) * wave(phase, 1, 0.25)] },
    ...bothSides((side) => ({
      ...legs(phase, side),
      Claw: { turn: [-8 + 14 * wave(phase, 2 - stride, side / 8), 0, 0] },
    })),
  });
  return { name, seconds, frames: 16, loops: true, pose };
}

export function crab(): Model {
  const { coral, carrot, cream, white, ink } = palette;
  const shell = ellipsoid([0.34, 0.16, 0.26], 8, 5, coral)
    .paint(({ position }) => (position.y < -0.06 ? cream : mix(carrot, coral, 0.5 + position.y * 6)))
    .move([0, 0.28, 0]);
  const eye = Shape.join(
    spar([0.09, 0.36, 0.14], [0.11, 0.5, 0.17], 0.025, coral, 4),
    ellipsoid([0.065, 0.07, 0.065], 6, 4, white).move([0.11, 0.53, 0.17]),
    ellipsoid([0.032, 0.04, 0.02], 5, 3, ink).move([0.105, 0.535, 0.225]),
  );
  const claw = Shape.join(
    spar([0.24, 0.26, 0.14], [0.4, 0.3, 0.28], 0.04, carrot, 4),
    ellipsoid([0.09, 0.11, 0.12], 6, 4, coral).move([0.41, 0.33, 0.34]),
    spar([0.41, 0.38, 0.38], [0.33, 0.42, 0.58], 0.065, coral, 5, 0),
    spar([0.41, 0.28, 0.38], [0.35, 0.28, 0.54], 0.05, cream, 5, 0),
  );
  const legs = times(3, (leg) => {
    const knee: Triple = [0.45, 0.26, 0.08 - leg * 0.17];
    const foot: Triple = [0.54, 0, 0.1 - leg * 0.21];
    return Shape.join(spar(hip(leg), knee, 0.035, carrot, 4), spar(knee, foot, 0.042, coral, 4, 0.008)).bind(
      `Leg${leg}L`,
    );
  });
  return {
    shape: Shape.join(
      shell.faceted(0.7).bind("Body"),
      Shape.join(eye.bind("Body"), claw.bind("ClawL"), ...legs).withMirror(),
    ),
    rig: { bones: BONES, clips: [scuttle("Idle", 2, 0), scuttle("Walk", 0.4, 1)] },
  };
}
