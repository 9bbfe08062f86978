import { Vector3 } from "three";
import { cyclic, ease, type Pair, times } from "../maths.ts";
import type { Marker } from "../model.ts";
import { mix, palette, ramps, shade } from "../palette.ts";
import { boxCollider } from "../props/masonry.ts";
import type { Random } from "../random.ts";
import { hull, polygon } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";
import { REACH, type Section } from "./section.ts";
import { weathered } from "./shell.ts";

export const LEDGE_HEIGHT = 2;
const BRINK = 8;
/** Along Z: its foot, and where it meets the ledge. */
const RAMP: Pair = [-8, -2];
const SLICE = 1.5;

export const ledgeArea: Marker = {
  name: "area_ledge",
  at: [(BRINK + REACH) / 2, LEDGE_HEIGHT + 1, (RAMP[1] + REACH) / 2],
  scale: [(REACH - BRINK) / 2, 1.25, (REACH - RAMP[1]) / 2],
};

export function ledge(random: Random): Section {
  const [foot, head] = RAMP;
  // Cross-sections, from inside the wall to the floor. Only the cliff is rough: the top must match the colliders.
  const slices = times((REACH + 1 - foot) / SLICE + 1, (index) => {
    const z = foot + index * SLICE;
    const y = LEDGE_HEIGHT * Math.min(1, (z - foot) / (head - foot));
    const jut = (index % 2) * 0.22;
    return [
      new Vector3(REACH + 1, y, z),
      new Vector3(BRINK + 2, y, z),
      new Vector3(BRINK - random.between(0, 0.25), y, z),
      new Vector3(BRINK - jut + random.spread(0.15), y * random.between(0.4, 0.7), z + random.spread(0.3)),
      new Vector3(BRINK - jut - 0.15, -0.2, z),
    ];
  });
  const strip = (band: number): Shape =>
    Shape.join(
      ...times(slices.length - 1, (index) => {
        const [near, far] = [cyclic(slices, index), cyclic(slices, index + 1)];
        return polygon(
          [cyclic(near, band), cyclic(near, band + 1), cyclic(far, band + 1), cyclic(far, band)],
          palette.cave,
        );
      }),
    );
  // Sandy, so that the way up shows from across the floor.
  const path = Shape.join(strip(0), strip(1)).paint(({ position: { x, z } }) =>
    mix(shade(ramps.cave, 0.6), palette.biscuit, 0.6 * ease(x, REACH + 1, BRINK + 2) + 0.12 * Math.sin(z * 1.7 + x)),
  );
  const wedge = [BRINK, REACH].flatMap((x) => [
    new Vector3(x, 0, foot),
    new Vector3(x, 0, head),
    new Vector3(x, LEDGE_HEIGHT, head),
  ]);
  return {
    shape: Shape.join(path, weathered(Shape.join(strip(2), strip(3)), Infinity)),
    colliders: [
      boxCollider("ledge", [
        [BRINK, REACH],
        [0, LEDGE_HEIGHT],
        [head, REACH],
      ]),
      { name: "ramp", shape: hull(wedge) },
    ],
  };
}
