import type { Triple } from "../maths.ts";
import { times } from "../maths.ts";
import { palette } from "../palette.ts";
import { slab, spar } from "../sea/forms.ts";
import { decals, oval } from "../shape/decal.ts";
import { bead } from "../shape/kit.ts";
import { ellipsoid } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";

/** A skull 0.52 m high, whose jaw rests on the origin. */
export function skull(): Shape {
  const { cream, ink, white } = palette;
  const cranium = ellipsoid([0.26, 0.23, 0.25], 10, 6, cream).move([0, 0.29, 0]);
  const face = decals(cranium, [
    ...[-0.105, 0.105].map((x) => ({ outline: oval([x, 0.31], [0.072, 0.08], 7), color: ink, layer: 5 })),
    {
      outline: [
        [-0.03, 0.16],
        [0.03, 0.16],
        [0, 0.215],
      ],
      color: ink,
      layer: 2,
    },
  ]);
  const gaps = times(3, (index) => slab([0.014, 0.07, 0.01], [(index - 1) * 0.06, 0.03, 0.19], ink));
  return Shape.join(cranium, face, slab([0.26, 0.14, 0.22], [0, 0, 0.08], white), ...gaps);
}

/** A shaft with a knob at either end. */
export function longBone(from: Triple, to: Triple, radius: number): Shape {
  const knobs = [from, to].map((at) => bead(radius * 1.7, at, palette.white, 5));
  return Shape.join(spar(from, to, radius, palette.cream).smooth(), ...knobs);
}
