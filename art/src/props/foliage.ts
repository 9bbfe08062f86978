import { Box3, MathUtils, type Vector3 } from "three";
import type { Triple } from "../maths.ts";
import { type Ramp, shade } from "../palette.ts";
import type { Random } from "../random.ts";
import { lump } from "../shape/primitives.ts";
import { centreOf, normalOf, Shape } from "../shape/shape.ts";

export type Puff = readonly [centre: Triple, radii: Triple, corners: number];

const contains = (convex: Shape, point: Vector3): boolean =>
  convex.faces.every((face) => normalOf(face).dot(point.clone().sub(centreOf(face))) < 0);

/** Overlapping leafy lumps, painted from cool shade below to sunlight on top. Buried faces are dropped. */
export function foliage(puffs: readonly Puff[], ramp: Ramp, random: Random, facets = 0.6): Shape {
  const lumps = puffs.map(([centre, radii, corners]) => lump(radii, corners, 0.06, random).move(centre).smooth());
  const exposed = lumps.map((own) =>
    own.keep(
      (face) => !lumps.some((other) => other !== own && face.every(({ position }) => contains(other, position))),
    ),
  );
  const crown = Shape.join(...exposed);
  const { min, max } = new Box3().setFromPoints(crown.faces.flat().map(({ position }) => position));
  return crown
    .paint(({ position, normal }) =>
      shade(ramp, 0.22 + 0.55 * MathUtils.inverseLerp(min.y, max.y, position.y) + 0.27 * normal.y),
    )
    .faceted(facets);
}
