import { type Triple, times } from "../maths.ts";
import type { Model } from "../model.ts";
import { palette, ramps } from "../palette.ts";
import { foliage, type Puff } from "../props/foliage.ts";
import { Random } from "../random.ts";
import { decals, oval } from "../shape/decal.ts";
import { ellipsoid, loft } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";
import { type Frame, quadrupedBones } from "./quadruped.ts";
import { sheepClips } from "./sheep-clips.ts";

const FRAME: Frame = {
  body: [0, 0.52, 0],
  neck: [0, 0.6, 0.3],
  eyes: [0, 0.72, 0.64],
  ear: [0.13, 0.75, 0.48],
  tail: [0, 0.62, -0.44],
  shoulder: [0.15, 0.38, 0.22],
  hip: [0.15, 0.38, -0.24],
};

function head(): Shape {
  const skull = ellipsoid([0.165, 0.18, 0.18], 10, 6, palette.sheepskin).move([0, 0.68, 0.5]);
  const muzzle = ellipsoid([0.115, 0.09, 0.11], 8, 4, palette.sheepskin).move([0, 0.59, 0.62]);
  const eye = decals(skull, [
    { outline: oval([0.078, 0.72], [0.043, 0.049], 10), color: palette.white, layer: 1.5 },
    { outline: oval([0.072, 0.719], [0.033, 0.04], 10), color: palette.ink, layer: 2.8 },
    { outline: oval([0.078, 0.736], [0.011, 0.012], 5), color: palette.white, layer: 3.8 },
  ]);
  const nose = ellipsoid([0.038, 0.024, 0.022], 5, 2, palette.pink).move([0, 0.62, 0.718]);
  const outside = ellipsoid([0.06, 0.115, 0.035], 6, 4, palette.sheepskin);
  const lining = decals(outside, [{ outline: oval([0, 0.01], [0.028, 0.065], 6), color: palette.pink, layer: 1.5 }]);
  const ear = Shape.join(outside, lining).turn([-25, 0, -102]).move([0.24, 0.73, 0.49]);
  return Shape.join(
    Shape.join(skull, muzzle, nose).bind("Head"),
    eye.withMirror().bind("Eyes"),
    ear.bind("EarL").withMirror(),
  );
}

function leg([x, y, z]: Triple): Shape {
  return loft(
    6,
    [
      [[x, 0, z], 0, palette.ink],
      [[x, 0, z], 0.06],
      [[x, 0.06, z], 0.052, palette.sheepskin],
      [[x, y, z], 0.06],
    ],
    { axis: [0, 1, 0] },
  );
}

/** Curls in hoops round a barrel, so that the outline is a cloud from every side. */
function fleece(): Shape {
  const random = new Random(33);
  const puff = (centre: Triple, radius: number, corners = 18): Puff => [centre, [radius, radius, radius], corners];
  const curls = [-0.26, 0, 0.24].flatMap((z, hoop) => {
    const [count, girth] = hoop === 1 ? [6, 0.21] : [5, 0.175];
    return times(count, (index) => {
      const angle = (index - (count - 1) / 2) * 0.98;
      return puff(
        [1.1 * girth * Math.sin(angle), 0.52 + girth * Math.cos(angle), z + random.spread(0.03)],
        random.between(0.16, 0.185),
      );
    });
  });
  const wool = (puffs: Puff[], bone: string): Shape => foliage(puffs, ramps.wool, random, 0).bind(bone);
  return Shape.join(
    wool([[[0, 0.5, 0], [0.3, 0.27, 0.42], 24], puff([0, 0.52, -0.35], 0.18), ...curls], "Body"),
    wool(
      [puff([0, 0.82, 0.5], 0.095, 14), puff([0.08, 0.81, 0.44], 0.08, 12), puff([-0.08, 0.81, 0.44], 0.08, 12)],
      "Head",
    ),
    // A ruff that hides the want of a neck when the head goes down.
    wool([[[0, 0.63, 0.33], [0.21, 0.21, 0.17], 22]], "Head"),
    wool([puff([0, 0.6, -0.55], 0.09, 14)], "Tail"),
  );
}

export function sheep(): Model {
  const legs = Shape.join(leg(FRAME.shoulder).bind("ForelegL"), leg(FRAME.hip).bind("HindLegL"));
  return {
    shape: Shape.join(head(), legs.withMirror()),
    tinted: fleece(),
    rig: { bones: quadrupedBones(FRAME), clips: sheepClips(FRAME) },
  };
}
