import { cyclic, type Pair, type Triple } from "../../maths.ts";
import type { Model } from "../../model.ts";
import { palette, ramps } from "../../palette.ts";
import { Island } from "../land/island.ts";
import { hill, strand, within } from "../land/relief.ts";
import { soils } from "../land/soils.ts";
import { house, lighthouse } from "../scenery/buildings.ts";
import { archway, goods, lamp, pier, QUAY_LEVEL, quay, skiff } from "../scenery/harbour.ts";
import { broadleaf, palm, shrub } from "../scenery/plants.ts";
import { tor } from "../scenery/rocks.ts";

const { cream, coral, pink, slate, teal, terracotta, white } = palette;

const HOUSES: [at: Pair, yaw: number, size: Triple, walls: keyof typeof palette][] = [
  [[-21, 13], 10, [8, 6, 8], "pink"],
  [[-10, 11], 0, [7.5, 8.6, 8], "strawSun"],
  [[10, 11], 0, [8, 6, 8], "lagoon"],
  [[21, 10], -12, [7.5, 8.6, 8], "cream"],
  [[-25, -6], 25, [8, 6, 9], "cornflower"],
  [[-11, -8], 10, [7, 6, 8], "white"],
  [[14, -7], -15, [8, 6, 8], "coral"],
  [[28, -8], -35, [7, 3.6, 8], "strawSun"],
  [[1, -29], 0, [11, 8.6, 9], "cream"],
];

export function port(): Model {
  const [land, town, knoll] = [within([0, -6], [62, 48]), hill([0, -22], 40, 9), hill([-47, 6], 18, 6)];
  const island = new Island({
    id: "port",
    seed: 1,
    cell: 5,
    soil: soils.meadow,
    anchorage: [0, 96],
    landfall: [44, 12],
    height: (x, z) => {
      const basin = Math.max(Math.min(34 - z, QUAY_LEVEL - 0.1), 1.2 + 0.35 * (Math.abs(x) - 26), 1.2 + 0.4 * (17 - z));
      const harbour = z > 34 ? Math.max(34 - z, -5 + 0.35 * (Math.abs(x) - 14)) : basin;
      return Math.min(strand(land(x, z)) + town(x, z) + knoll(x, z), harbour);
    },
    paths: [
      {
        points: [
          [0, 1.2, 17],
          [0, 5, 0],
          [1, 10.4, -20],
        ],
        reach: 3.5,
      },
    ],
  });
  const { random } = island;
  island.place(quay(42, 15, QUAY_LEVEL, random), [0, 28.5], 0, 0);
  island.place(pier(6, 30, random), [0, 36], 0, 0);
  island.place(archway(), [-9, 30], 0, QUAY_LEVEL);
  island.mark("gate", [-9, 30], QUAY_LEVEL);
  island.mark("start", [0, 52], QUAY_LEVEL);
  island.mark("master", [1.4, 57], QUAY_LEVEL);
  island.keepClear(
    [
      [36, 26],
      [18, 24],
    ],
    5,
  );
  for (const [index, [at, yaw, size, walls]] of HOUSES.entries())
    island.place(house(size, palette[walls], cyclic([terracotta, slate, terracotta, teal], index)), at, yaw);
  island.place(lighthouse(22, [white, white, coral, white]), [-47, 6], 70);
  for (const at of [
    [-19.5, 35],
    [-4, 35],
    [4, 35],
    [19.5, 35],
    [-2.7, 65],
    [2.7, 65],
  ] as const)
    island.place(lamp(), at, 45, QUAY_LEVEL);
  island.place(goods(), [11, 34], 10, QUAY_LEVEL);
  island.place(goods(), [-17, 33], 100, QUAY_LEVEL);
  island.place(skiff(coral, cream), [-14, 41], 70, 0);
  island.place(skiff(teal), [9, 40], 100, 0);
  island.scatter(16, palm, { heights: [1.2, 3] });
  island.scatter(10, () => broadleaf(random, random.between(7, 11)), { heights: [3, 12] });
  island.scatter(26, () => shrub(random, random.pick([ramps.leaf, ramps.leaf, [coral, pink, white] as const])), {
    heights: [2, 12],
  });
  island.scatter(9, () => tor(random.between(2, 4), random.between(2, 4), ramps.stone, random), {
    heights: [-1, 1],
    where: (x, z) => x < -35 || z < -20,
  });
  return island.model();
}
