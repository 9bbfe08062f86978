import { cyclic, ease, type Pair, type Triple, times } from "../../maths.ts";
import type { Model } from "../../model.ts";
import { palette, ramps } from "../../palette.ts";
import { centreOf, Shape } from "../../shape/shape.ts";
import { lathe } from "../forms.ts";
import { split } from "../land/ground.ts";
import { Island } from "../land/island.ts";
import { nearest, noise, polar, strand, type Trail, within } from "../land/relief.ts";
import { soils } from "../land/soils.ts";
import { deadTree } from "../scenery/plants.ts";
import { pebble, tor } from "../scenery/rocks.ts";

const PEAK = 38;
const RIM = 18;
const FOOT = 60;
const STEPS = 30;

function cone(radius: number): number {
  const flank = (PEAK - 2.2) * Math.min(1, Math.max(0, (FOOT - radius) / (FOOT - RIM))) ** 1.15;
  return flank - 7 * ease(radius, 11, 5);
}

/** One turn and a little more, from the beach to the rim. */
function spiral(step: number): Triple {
  const radius = 62 - (62 - RIM + 1.5) * (step / STEPS);
  const [x, z] = polar(radius, 180 + (400 * step) / STEPS);
  return [x, Math.min(PEAK, 1.9 + cone(radius)), z];
}

/** Streams cut from the ground's own triangles, which pass under the path. */
function lava(ground: Shape, path: Trail): Shape {
  const streams = [20, 75, 130, 168, 235, 290, 335].map((bearing, index) => {
    const flank = ground
      .turn([0, -bearing, 0])
      .keep((face) => centreOf(face).z > 10 && Math.abs(centreOf(face).x) < 12);
    const bend = (z: number): number => 2.6 * Math.sin(z / 6 + index * 2);
    const width = (z: number): number => 2.3 * (1 - z / cyclic([74, 58, 82], index));
    const [left] = split(flank, ({ x, z }) => x - bend(z) - width(z));
    return split(left, ({ x, z }) => bend(z) - width(z) - x)[0].turn([0, bearing, 0]);
  });
  const [, clear] = split(Shape.join(...streams), ({ x, z }) => nearest(path, x, z).distance - 4.2);
  return Shape.join(
    clear.move([0, 0.15, 0]),
    lathe(10, [
      [9.5, PEAK - 3.2],
      [0, PEAK - 3],
    ]),
  );
}

export function cinder(): Model {
  const land = within([0, 0], [78, 78], 2);
  const path: Trail = { points: times(STEPS + 1, spiral), reach: 6.4 };
  const island = new Island({
    id: "cinder",
    seed: 12,
    cell: 5.5,
    soil: soils.ash,
    anchorage: [0, -126],
    landfall: [0, -55],
    light: palette.lava,
    height: (x, z) => {
      const radius = Math.hypot(x, z);
      return strand(land(x, z)) + cone(radius) + 1.3 * noise(x, z, 11) * ease(radius, 60, 50) * ease(radius, 18, 26);
    },
    paths: [path],
  });
  const { random } = island;
  island.series(
    "beacon",
    [10, 20, STEPS - 1].map(spiral).map(([x, , z]): Pair => [x, z]),
  );
  island.place({ shape: Shape.join(), glow: lava(island.mesh, path), radius: 11 }, [0, 0], 0, 0);
  island.keepClear(
    path.points.map(([x, , z]): Pair => [x, z]),
    4.5,
  );
  island.scatter(12, () => tor(random.between(2, 4.5), random.between(3, 8), ramps.basalt, random), {
    heights: [-1, 3],
  });
  island.scatter(6, () => tor(2, random.between(2.5, 4), ramps.basalt, random), { heights: [33, 40], slopes: [0, 2] });
  island.scatter(8, deadTree, { heights: [1.5, 9], slopes: [0, 0.8] });
  island.scatter(40, () => pebble([palette.ink, palette.wine, palette.rustShade], random), { heights: [0.5, 38] });
  return island.model();
}
