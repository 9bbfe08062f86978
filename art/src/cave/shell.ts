import { Vector3 } from "three";
import { ease, type Pair, times } from "../maths.ts";
import { mix, palette, ramps, shade } from "../palette.ts";
import { block, boxCollider } from "../props/masonry.ts";
import type { Random } from "../random.ts";
import { polygon, stitch } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";
import { seededNoise } from "../terrain/heightmap.ts";
import { REACH, type Section } from "./section.ts";

const WALL_HEIGHT = 5;
const THICKNESS = 2.5;
const COLUMNS_PER_SIDE = 13;
const TILES = 16;
/** Distance behind the collider's face, and height: up the outside, over the top and down the inside. */
const PROFILE: Pair[] = [
  [3, -1],
  [2.4, 5.1],
  [1.2, 5.7],
  [0.2, 5.1],
  [0.3, 3.4],
  [0.15, 1.7],
  [-0.05, -0.4],
];

const noise = seededNoise(3);

/** Paints rock a facet at a time: darker low down, and mossy where it faces the sky. */
export function weathered(shape: Shape, mossLine: number): Shape {
  return shape.paint(({ position: { x, y, z }, normal }) => {
    const rock = shade(ramps.cave, 0.25 + 0.07 * y + 0.22 * Math.sin(7 * normal.x + 9 * normal.z + 5 * normal.y) ** 3);
    return normal.y > 0.7 && y > mossLine ? mix(palette.leafShade, palette.moss, 0.6 + noise(x, z, 4)) : rock;
  });
}

export function floor(): Section {
  const edge = REACH + 1;
  const corner = (column: number, row: number): Vector3 =>
    new Vector3(column, 0, row).multiplyScalar((2 * edge) / TILES).sub({ x: edge, y: 0, z: edge });
  const tiles = times(TILES * TILES, (index) => {
    const [column, row] = [index % TILES, Math.floor(index / TILES)];
    return polygon(
      [corner(column, row), corner(column, row + 1), corner(column + 1, row + 1), corner(column + 1, row)],
      palette.cave,
    );
  });
  const shape = Shape.join(...tiles).paint(({ position: { x, z } }) => {
    const outwards = ease(Math.max(Math.abs(x), Math.abs(z)), 6, edge);
    const dust = shade(ramps.cave, 0.72 - 0.45 * outwards + 0.14 * noise(x, z, 3.1));
    return mix(dust, palette.teal, 0.6 * ease(noise(x, z, 8), 0.2, 0.8));
  });
  return {
    shape,
    colliders: [
      boxCollider("floor", [
        [-edge, edge],
        [-1, 0],
        [-edge, edge],
      ]),
    ],
  };
}

export function walls(random: Random): Section {
  const buttresses = times(COLUMNS_PER_SIDE * 4, (index) => ({
    depth: (index % 2) * 0.45 + random.spread(0.12),
    rise: random.between(-0.2, 0.6),
  }));
  const loops = PROFILE.map(([behind, y]) =>
    buttresses.map(({ depth, rise }, index) => {
      const distance = REACH + behind + depth + random.spread(0.2);
      const along = (2 * ((index % COLUMNS_PER_SIDE) + random.spread(0.2))) / COLUMNS_PER_SIDE - 1;
      const height = y + (y > WALL_HEIGHT ? rise : 0) + random.spread(y > WALL_HEIGHT ? 0.1 : 0.35);
      return new Vector3(along * distance, height, distance).applyAxisAngle(
        new Vector3(0, 1, 0),
        (Math.floor(index / COLUMNS_PER_SIDE) * Math.PI) / 2,
      );
    }),
  );
  const slab = block([
    [-REACH - THICKNESS, REACH + THICKNESS],
    [-1, WALL_HEIGHT],
    [REACH, REACH + THICKNESS],
  ]);
  return {
    shape: weathered(stitch(loops, [palette.cave]), 4),
    colliders: times(4, (side) => ({ name: `wall_${side + 1}`, shape: slab.turn([0, side * 90, 0]) })),
  };
}
