import type { Model } from "../../model.ts";
import { palette, ramps } from "../../palette.ts";
import { Island } from "../land/island.ts";
import { hill, strand, within } from "../land/relief.ts";
import { soils } from "../land/soils.ts";
import { chapel, lighthouse } from "../scenery/buildings.ts";
import { lamp, skiff } from "../scenery/harbour.ts";
import { broadleaf, cypress, shrub } from "../scenery/plants.ts";
import { tor } from "../scenery/rocks.ts";

export function pilgrim(): Model {
  const [land, down, head] = [within([0, 0], [64, 60]), hill([-4, 8], 54, 16), hill([32, 16], 26, 8)];
  const island = new Island({
    id: "pilgrim",
    seed: 7,
    cell: 4.8,
    soil: soils.meadow,
    anchorage: [0, -108],
    landfall: [0, 0],
    height: (x, z) => strand(land(x, z)) + down(x, z) + head(x, z),
    paths: [
      {
        points: [
          [0, 1.8, -47],
          [-20, 5, -31],
          [-4, 9, -23],
          [14, 12.5, -12],
          [8, 16, 2],
          [-4, 16, 2],
        ],
        reach: 4.2,
      },
    ],
    pads: [
      {
        points: [
          [-8, 16, 8],
          [-8, 16, 18],
        ],
        reach: 9,
      },
    ],
  });
  const { random } = island;
  const { coral, white } = palette;
  island.series(
    "route",
    [
      [55, -384],
      [-5, -292],
      [55, -200],
      [0, -108],
    ],
    0,
  );
  island.place(chapel(), [-9, 17], 180);
  island.place(lighthouse(32, [coral, white, coral, white, coral, white, coral]), [27, 15], 230);
  for (const at of [
    [-7, -47],
    [-26, -31],
    [19, -15],
    [-14, 5],
    [-4, 6.5],
  ] as const)
    island.place(lamp(), at);
  island.place(skiff(palette.cornflower), [12, -55], 20);
  island.scatter(20, cypress, { heights: [6, 18], slopes: [0, 0.7] });
  island.scatter(9, () => broadleaf(random, random.between(7, 10)), { heights: [2.3, 6] });
  island.scatter(44, () => shrub(random, random.pick([ramps.leaf, ramps.gold, ramps.leaf, ramps.cave])), {
    heights: [2.2, 18],
    slopes: [0, 0.7],
  });
  island.scatter(12, () => tor(random.between(2, 4), random.between(2, 5), ramps.stone, random), {
    heights: [-1, 1.5],
    where: (_, z) => z > -30,
  });
  return island.model();
}
