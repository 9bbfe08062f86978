import type { Color } from "three";
import { times } from "../maths.ts";
import type { Glow } from "../model.ts";
import { mix, palette } from "../palette.ts";
import type { Random } from "../random.ts";
import { loft } from "../shape/primitives.ts";
import { Shape } from "../shape/shape.ts";

export type Cluster = readonly [x: number, y: number, z: number, height: number];

function shard(length: number, color: Color): Shape {
  return loft(5, [
    [[0, -0.2, 0], length * 0.11, color],
    [[0, length * 0.75, 0], length * 0.17, mix(color, palette.white, 0.45)],
    [[0, length, 0], 0],
  ]).faceted();
}

/** One tall shard and three that lean away from it, at each place. */
export function crystals(name: string, color: Color, clusters: readonly Cluster[], random: Random): Glow {
  const shapes = clusters.map(([x, y, z, height]) => {
    const twist = random.spread(180);
    const small = times(3, (index) =>
      shard(height * random.between(0.45, 0.7), color)
        .turn([random.between(25, 42), 0, 0])
        .move([0, 0, height * 0.1])
        .turn([0, twist + index * 120, 0]),
    );
    return Shape.join(shard(height, color).turn([random.spread(10), twist, 0]), ...small).move([x, y, z]);
  });
  // Dimmed, so that sunlight on top of the glow does not burn out the facets.
  const shape = Shape.join(...shapes).paint((vertex) => vertex.color.clone().multiplyScalar(0.6));
  return { name, shape, light: color.clone().multiplyScalar(0.6) };
}
