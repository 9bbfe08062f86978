import { createNoise2D } from "simplex-noise";
import { MathUtils } from "three";
import { cyclic, ease, type Pair, type Triple } from "../../maths.ts";
import { Random } from "../../random.ts";

/** A value for each point of the sea's surface. */
export type Field = (x: number, z: number) => number;

/** A path that the ground is cut or banked to meet. With one point, it is a level pad. */
export interface Trail {
  points: readonly Triple[];
  /** How far to either side the ground is level. It must be about a cell, or the mesh cannot follow. */
  reach: number;
}

const simplex = createNoise2D(new Random(77).next);

/** From -1 to 1, with features about `size` across. */
export const noise = (x: number, z: number, size: number): number => simplex(x / size + size, z / size - size);

/** Roughly how many metres inside a wobbly oval a point is. */
export function within([cx, cz]: Pair, [rx, rz]: Pair, wobble = 3): Field {
  return (x, z) =>
    (1 - Math.hypot((x - cx) / rx, (z - cz) / rz)) * Math.min(rx, rz) + wobble * noise(x + rx, z + rz, 42);
}

/** The height of a sandy shore at some distance inland. */
export const strand = (inland: number): number => (inland < 0 ? 0.3 * inland : 2.4 * (1 - Math.exp(-inland / 9)));

/** The height of a shore that drops sheer into the sea. */
export const bluff = (inland: number, height: number): number => (inland < 0 ? inland : height * ease(inland, -1, 6));

/** A round hill, which adds nothing beyond `radius`. */
export function hill([cx, cz]: Pair, radius: number, height: number): Field {
  return (x, z) => height * ease(Math.hypot(x - cx, z - cz), radius, 0);
}

/** The point at a bearing in degrees from +Z towards +X. */
export function polar(radius: number, degrees: number, [x, z]: Pair = [0, 0]): Pair {
  const angle = degrees * MathUtils.DEG2RAD;
  return [x + radius * Math.sin(angle), z + radius * Math.cos(angle)];
}

export function nearest({ points }: Pick<Trail, "points">, x: number, z: number): { distance: number; y: number } {
  let best = { distance: Infinity, y: 0 };
  for (const [index, [ax, ay, az]] of points.entries()) {
    const [bx, by, bz] = cyclic(points, Math.min(index + 1, points.length - 1));
    const [dx, dz] = [bx - ax, bz - az];
    const share = MathUtils.clamp(((x - ax) * dx + (z - az) * dz) / (dx * dx + dz * dz || 1), 0, 1);
    const distance = Math.hypot(x - ax - share * dx, z - az - share * dz);
    if (distance < best.distance) best = { distance, y: MathUtils.lerp(ay, by, share) };
  }
  return best;
}

export function graded(height: Field, trails: readonly Trail[]): Field {
  return (x, z) =>
    trails.reduce(
      (ground, trail) => {
        const { distance, y } = nearest(trail, x, z);
        return MathUtils.lerp(ground, y, ease(distance, trail.reach + 5, trail.reach));
      },
      height(x, z),
    );
}
