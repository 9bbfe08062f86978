import { Vector3 } from "three";
import { type Pair, times } from "../maths.ts";
import { palette } from "../palette.ts";
import { boxCollider } from "../props/masonry.ts";
import type { Random } from "../random.ts";
import { circle, hull, lump, polygon, stitch } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";
import { REACH, type Section } from "./section.ts";
import { weathered } from "./shell.ts";

/** Radius and height, as shares of the pillar's: waisted, as if worn by water. */
const PROFILE: Pair[] = [
  [1.25, -0.05],
  [0.95, 0.2],
  [0.75, 0.55],
  [1.02, 0.86],
  [0.85, 1],
  [0, 1.04],
];
/** Just behind the portal's box, so that a player goes through before touching it. */
const DOOR = -10.55;

export function pillar(name: string, [x, z]: Pair, radius: number, height: number, random: Random): Section {
  const loops = PROFILE.map(([reach, rise]) =>
    circle(7, radius * reach, height * rise).map((point) =>
      point.addScaledVector(new Vector3(random.spread(1), random.spread(1), random.spread(1)), 0.14 * reach),
    ),
  );
  const prism = hull([...circle(7, radius, 0), ...circle(7, radius * 0.9, height)]);
  return {
    shape: weathered(stitch(loops, [palette.cave]), height * 0.9).move([x, 0, z]),
    colliders: [{ name, shape: prism.move([x, 0, z]) }],
  };
}

/** A mouth of boulders that stands out from the -Z wall. */
export function archway(random: Random): Section {
  const boulders = times(7, (index) => {
    const angle = (index * Math.PI) / 6;
    return lump([0.85, 0.95, 1.7], 16, 0.08, random).move([2 * Math.cos(angle), 0.5 + 3.2 * Math.sin(angle), -10.95]);
  });
  return {
    shape: weathered(Shape.join(...boulders), 3.5),
    colliders: [
      boxCollider("arch_left", [
        [1.25, 2.7],
        [0, 3],
        [-REACH, -9.6],
      ]),
      boxCollider("arch_right", [
        [-2.7, -1.25],
        [0, 3],
        [-REACH, -9.6],
      ]),
      boxCollider("arch_top", [
        [-2, 2],
        [3, 4.4],
        [-REACH, -9.6],
      ]),
      boxCollider("arch_back", [
        [-1.25, 1.25],
        [0, 3],
        [-REACH, DOOR],
      ]),
    ],
  };
}

/** Fills the archway, to show the way out. */
export function daylight(): Shape {
  const corners = times(
    7,
    (index) => new Vector3(1.9 * Math.cos((index * Math.PI) / 6), 3.6 * Math.sin((index * Math.PI) / 6), DOOR),
  );
  return polygon(corners, palette.white).paint(({ position }) => (position.y > 1 ? palette.cream : palette.leaf));
}
