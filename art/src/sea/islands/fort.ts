import type { Pair } from "../../maths.ts";
import type { Model } from "../../model.ts";
import { palette, type Ramp } from "../../palette.ts";
import { Shape } from "../../shape/shape.ts";
import { spar } from "../forms.ts";
import { Island } from "../land/island.ts";
import { bluff, strand, within } from "../land/relief.ts";
import { soils } from "../land/soils.ts";
import { quay } from "../scenery/harbour.ts";
import { palm, shrub } from "../scenery/plants.ts";
import { pebble, tor } from "../scenery/rocks.ts";
import { rampart, tower } from "../scenery/ruins.ts";
import { streamer } from "../streamer.ts";

const KEEP: Pair = [0, -47];
const LEVEL = 4;
const TOWERS: [at: Pair, radius: number, height: number, decay: number][] = [
  [[-30, -16], 6, 17, 6],
  [[30, -12], 6, 14, 9],
  [[-30, 24], 5.5, 13, 10],
  [[30, 24], 6, 19, 3],
  [[0, 14], 9, 27, 7],
];

export function fort(): Model {
  const [land, beach] = [within([0, 0], [56, 48], 2), within([46, -30], [22, 22], 1)];
  const island = new Island({
    id: "fort",
    seed: 8,
    cell: 4.6,
    soil: soils.scrub,
    anchorage: [46, -98],
    landfall: [46, -30],
    // Just under the platform's top, so that the ground never shows through it.
    height: (x, z) => Math.max(strand(beach(x, z)), bluff(land(x, z) + 2, LEVEL - 0.12)),
    paths: [
      {
        points: [
          [48, 1.9, -36],
          [34, 3.4, -28],
          [24, 3.85, -28],
          [0, 3.85, -30],
          [0, 3.85, -2],
        ],
        reach: 4.5,
      },
    ],
  });
  const { random } = island;
  const masonry: Ramp = [palette.mortar, palette.biscuit, palette.cream];
  island.place(quay(24, 14, LEVEL, random), KEEP, 0, 0);
  island.mark("keep", KEEP, LEVEL);
  island.keepClear([KEEP, [0, -30]], 15);
  island.guns(
    [
      [-22, -43],
      [22, -43],
    ],
    1.6,
  );
  for (const [at, radius, height, decay] of TOWERS)
    island.place(tower(radius, height, decay, masonry, random), at, random.spread(180));
  island.place(rampart(19, [7, 7, 4.5, 2], masonry, random), [-16, -16]);
  island.place(rampart(19, [1.5, 3, 6.5, 7], masonry, random), [16, -12]);
  island.place(rampart(30, [7, 7, 3.5, 2.5, 7], masonry, random), [-30, 4], 90);
  island.place(rampart(26, [7, 7, 7, 3, 6], masonry, random), [30, 6], 90);
  island.place(rampart(50, [6, 3, 7, 7, 7, 4.5, 7], masonry, random), [0, 26]);
  const flag = Shape.join(
    spar([0, 0, 0], [0, 16, 0], 0.25, palette.barkShade),
    streamer(9, 3.4, palette.cornflower).move([0, 16, 0]),
  );
  island.place({ shape: flag, radius: 0 }, [0, 14], 0, 23);
  island.scatter(20, () => tor(random.between(2.5, 4.5), random.between(2.5, 5), soils.scrub.rock, random), {
    heights: [-2, 2.5],
    slopes: [0.6, 9],
    where: (_, z) => z > -28,
  });
  island.scatter(8, palm, { heights: [1.4, 5], where: (_, z) => z > -26 });
  island.scatter(24, shrub, { heights: [3, 5] });
  island.scatter(40, () => pebble(masonry, random), { heights: [3, 5] });
  return island.model();
}
