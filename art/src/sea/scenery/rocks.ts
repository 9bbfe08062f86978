import { Vector3 } from "three";
import { cyclic, type Pair, TAU, times } from "../../maths.ts";
import { palette, type Ramp, shade } from "../../palette.ts";
import type { Random } from "../../random.ts";
import { hull, polygon, stitch } from "../../shape/primitives.ts";
import { centreOf, normalOf, Shape } from "../../shape/shape.ts";
import { bottomless, type Scenery } from "./scenery.ts";

function course(sides: number, radius: number, y: number, random: Random): Vector3[] {
  return times(sides, (side) =>
    new Vector3().setFromCylindricalCoords(
      radius * random.between(0.85, 1.12),
      (TAU * (side + random.spread(0.2))) / sides,
      y,
    ),
  );
}

const sunlit = (shape: Shape, ramp: Ramp, height: number, random: Random): Shape => {
  const light = random.between(0.15, 0.35);
  return shape.paint(({ position }) => shade(ramp, light + (0.6 * position.y) / height));
};

/** A blunt rock, which is its own collider. It reaches well below its base, to stand on a slope. */
export function tor(radius: number, height: number, ramp: Ramp, random: Random): Scenery {
  const top = course(5, radius * 0.72, height, random).map((point) => point.setY(height * 0.9 + point.x * 0.35));
  const solid = bottomless(hull([...course(5, radius * 1.15, -radius * 1.5, random), ...top]));
  return { shape: sunlit(solid, ramp, height, random), solid, radius: radius * 0.75 };
}

/** Low enough to step over, so it has no collider. */
export function pebble(ramp: Ramp, random: Random): Scenery {
  return { shape: tor(random.between(0.5, 1.1), 0.3, ramp, random).shape, radius: 0.8 };
}

/** A pointed rock that curves towards +Z by `lean`. */
export function fang(radius: number, height: number, lean: number, ramp: Ramp, random: Random): Scenery {
  const loop = ([share, width]: Pair): Vector3[] =>
    course(5, radius * width, share * height, random).map((point) =>
      point.setZ(point.z + lean * Math.max(0, share) ** 2),
    );
  const profile: Pair[] = [
    [-0.25, 1.15],
    [0.55, 0.62],
    [1, 0],
  ];
  const solid = stitch(profile.map(loop), [palette.white]);
  return { shape: sunlit(solid, ramp, height, random), solid, radius: radius * 0.8 };
}

/** A column of weathered beds, through courses of `[radius, y]`. */
export function strata(profile: readonly Pair[], ramp: Ramp, random: Random): Scenery {
  const outline = course(8, 1, 0, random);
  const loops = profile.map(([radius, y]) =>
    outline.map((point) =>
      point
        .clone()
        .multiplyScalar(radius * random.between(0.94, 1.06))
        .setY(y + point.x * 0.8),
    ),
  );
  const beds = profile.map((_, bed) => shade(ramp, cyclic([0.25, 0.5, 0.9, 0.4, 0.6, 0.15, 0.75], bed)));
  const solid = Shape.join(stitch(loops, beds), polygon(cyclic(loops, -1), palette.moss));
  return { shape: solid, solid, radius: cyclic(profile, 0)[0] };
}

/** A bridge of rock along X, whose ends are buried in what it joins. */
export function span(length: number, y: number, depth: number, ramp: Ramp, random: Random): Scenery {
  const loops = times(7, (index) => {
    const share = index / 3 - 1;
    const [top, under] = [y + 7 - 2 * share ** 2, y - 13 * share ** 2];
    const section: Pair[] = [
      [under, -0.6],
      [y + 3, -1],
      [top, -0.7],
      [top, 0.7],
      [y + 3, 1],
      [under, 0.6],
    ];
    return section.map(
      ([level, z]) => new Vector3((share * length) / 2, level + random.spread(0.5), z * depth + random.spread(0.6)),
    );
  });
  const solid = stitch(loops, [palette.white]);
  const shape = solid.paint((_, face) =>
    normalOf(face).y > 0.8 ? palette.moss : shade(ramp, centreOf(face).y > y + 3 ? 0.7 : 0.35),
  );
  return { shape, solid, radius: 0 };
}
