import type { Pair } from "../../maths.ts";
import type { Model } from "../../model.ts";
import { palette, ramps } from "../../palette.ts";
import { lathe } from "../forms.ts";
import { Island } from "../land/island.ts";
import { bluff, noise, polar, strand, within } from "../land/relief.ts";
import { soils } from "../land/soils.ts";
import { skullShape } from "../models/skull.ts";
import { grave, skiff } from "../scenery/harbour.ts";
import { deadTree } from "../scenery/plants.ts";
import { fang, pebble, tor } from "../scenery/rocks.ts";
import type { Scenery } from "../scenery/scenery.ts";

const GRAVE: Pair = [6, 6];

function skullCrag(): Scenery {
  const shape = skullShape([palette.flint, palette.flintSun, palette.stoneSun])
    .scale([44, 42, 38])
    .turn([-6, 0, 5])
    .move([0, -2, 0]);
  return {
    shape,
    solid: lathe(8, [
      [14, -3],
      [16.5, 19],
      [9, 29],
      [0, 32],
    ]).move([0, 0, 0.5]),
    radius: 16,
  };
}

export function deadman(): Model {
  const [land, cove, beach] = [within([0, 4], [60, 56]), within([0, -48], [23, 27], 1), within([0, -24], [30, 28], 1)];
  const island = new Island({
    id: "deadman",
    seed: 3,
    cell: 4.6,
    soil: soils.moor,
    anchorage: [0, -96],
    landfall: [0, -30],
    height: (x, z) =>
      Math.max(
        strand(beach(x, z)),
        bluff(Math.min(land(x, z), -cove(x, z)), 11.5 + noise(x, z, 25) + Math.max(0, z) / 14),
      ),
    paths: [
      {
        points: [
          [0, 1.6, -40],
          [-2, 2.6, -29],
          [-13, 6.4, -15],
          [-14, 9, -2],
          [-4, 9, 6],
          [6, 9, 6],
        ],
        reach: 5,
      },
    ],
    pads: [{ points: [[GRAVE[0], 9, GRAVE[1]]], reach: 9 }],
  });
  const { random } = island;
  island.mark("chest", GRAVE);
  island.guns([
    [-30, -35],
    [31, -34],
    [13, -19],
  ]);
  island.place(skullCrag(), [4, 35], 180, 12);
  for (const bearing of [-30, 10, 50, 90, 130, 170]) island.place(grave(random), polar(7, bearing, GRAVE), bearing);
  island.place(skiff(palette.driftwood), [11, -41], 50);
  island.scatter(26, () => tor(random.between(3.5, 6.5), random.between(7, 15), ramps.flint, random), {
    heights: [0, 6],
    slopes: [1, 9],
    where: (x, z) => cove(x, z) < -12,
  });
  island.scatter(7, () => fang(random.between(4, 6), random.between(12, 22), 2, ramps.flint, random), {
    heights: [10, 20],
    where: (_, z) => z > 14,
  });
  island.scatter(12, deadTree, { heights: [9, 20], where: (_, z) => z > -14 });
  island.scatter(40, () => pebble(ramps.flint, random), { heights: [0.5, 20] });
  return island.model();
}
