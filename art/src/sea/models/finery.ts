import type { Color } from "three";
import { type Triple, times } from "../../maths.ts";
import type { Model } from "../../model.ts";
import { palette, ramps } from "../../palette.ts";
import { bead, prop } from "../../shape/kit.ts";
import { ellipsoid, loft } from "../../shape/primitives.ts";
import { Shape } from "../../shape/shape.ts";
import { sheet, spar } from "../forms.ts";
import { lanterns } from "../ships/fittings.ts";
import { skullShape } from "./skull.ts";

const { carrot, coral, gold, ink, lagoon, silver, teal, white } = palette;

export function gullFigurehead(): Model {
  const feathers = times(4, (index) => {
    const tip: Triple = [2.5 - 0.3 * index, 2.3 - 0.45 * index, -0.9 - 0.15 * index];
    const corners: Triple[] = [[0.3, 0.8, 0.45], [0.3, 0.5, -0.4], [tip[0] - 0.3, tip[1] - 0.45, tip[2] - 0.1], tip];
    return sheet(corners, index % 2 ? silver : white);
  });
  return prop(
    ellipsoid([0.48, 0.5, 0.95], 6, 4, white).turn([-30, 0, 0]).move([0, 0.6, 0.1]),
    bead(0.38, [0, 1.35, 0.85], white),
    spar([0, 1.33, 1.1], [0, 1.2, 1.8], 0.16, carrot, 4, 0),
    Shape.join(...feathers, bead(0.08, [0.28, 1.45, 1], ink, 4)).withMirror(),
  );
}

export function skullFigurehead(): Model {
  const bone = Shape.join(
    spar([-1.5, -0.1, 0], [1.5, 1.7, 0], 0.14, white),
    bead(0.27, [-1.5, -0.1, 0], white, 5),
    bead(0.27, [1.5, 1.7, 0], white, 5),
  );
  return prop(skullShape(ramps.gold).scale([2.2, 2.2, 2.2]).move([0, 0, 0.4]), bone.withMirror());
}

export function serpentFigurehead(): Model {
  const neck = loft(6, [
    [[0, -0.4, -0.4], 0.5, teal],
    [[0, 0.3, 0.5], 0.48, lagoon],
    [[0, 1.2, 0.6], 0.42, teal],
    [[0, 2, 0.3], 0.38, lagoon],
    [[0, 2.7, 0.5], 0.42, teal],
    [[0, 3, 1.1], 0.5],
    [[0, 2.9, 2.1], 0.24],
    [[0, 2.88, 2.2], 0],
  ]);
  const spines = times(4, (index) =>
    spar([0, 0.9 + 0.6 * index, 0.25], [0, 1.3 + 0.65 * index, -0.6], 0.22, coral, 3, 0),
  );
  const side = Shape.join(
    spar([0.25, 3.2, 0.9], [0.8, 4, 0.2], 0.14, gold, 4, 0),
    spar([0.14, 2.8, 1.9], [0.14, 2.4, 1.95], 0.07, white, 3, 0),
    bead(0.13, [0.38, 3.12, 1.35], gold, 4),
  );
  return prop(neck, ...spines, spar([0, 2.7, 0.9], [0, 2.2, 1.8], 0.3, coral, 4, 0.1), side.withMirror());
}

/** A pair of lanterns, as far apart as the corners of a sloop's stern. */
export function sternLanterns(light: Color): Model {
  const feet = [-1.65, 1.65].map((x): Triple => [x, 0, 0]);
  const { frames, glow } = lanterns(feet, 1.5, light);
  return { shape: frames, glows: [glow], flat: true };
}
