import { cyclic, type Pair } from "../../maths.ts";
import type { Model } from "../../model.ts";
import { palette, ramps } from "../../palette.ts";
import { Island } from "../land/island.ts";
import { bluff, hill, polar, strand, within } from "../land/relief.ts";
import { soils } from "../land/soils.ts";
import { stiltHut } from "../scenery/buildings.ts";
import { goods, lamp, skiff } from "../scenery/harbour.ts";
import { broadleaf, palm, shrub } from "../scenery/plants.ts";
import { tor } from "../scenery/rocks.ts";

const BAY: Pair = [-10, -44];
const BATTERY: Pair = [42, -44];

export function haven(): Model {
  const [land, bay, headland] = [within([0, 0], [66, 54]), within(BAY, [31, 30], 1), within([42, -35], [17, 21], 1)];
  const [west, east] = [hill([-22, 22], 32, 11), hill([20, 20], 30, 7)];
  const island = new Island({
    id: "haven",
    seed: 13,
    cell: 5,
    soil: soils.meadow,
    anchorage: [-10, -102],
    landfall: [-10, 0],
    height: (x, z) =>
      Math.max(strand(Math.min(land(x, z), -bay(x, z))) + west(x, z) + east(x, z), bluff(headland(x, z), 4)),
    paths: [
      {
        points: [
          [-8, 1.7, -3],
          [14, 2.3, -4],
          [34, 2.8, -14],
          [42, 4, -32],
          [42, 4, -42],
        ],
        reach: 4.5,
      },
    ],
    pads: [{ points: [[BATTERY[0], 4, BATTERY[1]]], reach: 7.5 }],
  });
  const { random } = island;
  const { coral, cornflower, cream, lagoon, pink, strawSun, teal } = palette;
  island.mark("battery", BATTERY);
  island.keepClear([BATTERY], 15);
  island.afloat("village", [BAY[0], BAY[1] - 4]);
  island.series(
    "raid",
    [
      [-80, -220],
      [0, -220],
      [80, -220],
    ],
    0,
  );
  for (const [index, bearing] of [-92, -68, -44, -20, 22, 46, 70].entries())
    island.place(
      stiltHut(cyclic([lagoon, cream, coral, strawSun, cornflower, pink], index)),
      polar(27 + 2 * (index % 2), bearing, BAY),
      bearing + 180,
      0,
    );
  for (const at of [
    [-36, -8],
    [-20, 5],
    [6, 8],
  ] as const)
    island.place(stiltHut(palette.biscuit), at, 170, island.groundAt(at) - 1);
  for (const [index, bearing] of [-76, -36, 36, 60].entries())
    island.place(
      skiff(cyclic([teal, coral], index), cyclic([cream, strawSun, coral], index)),
      polar(19, bearing, BAY),
      bearing + 70,
      0,
    );
  island.place(goods(), [0, -10.5], 20);
  for (const at of [
    [36, -37],
    [48, -37],
    [-16, -9],
  ] as const)
    island.place(lamp(), at);
  island.scatter(26, palm, { heights: [1.3, 6] });
  island.scatter(10, () => broadleaf(random, random.between(8, 12)), { heights: [5, 15] });
  island.scatter(24, shrub, { heights: [2, 15] });
  island.scatter(8, () => tor(random.between(2, 3.5), random.between(2, 4), ramps.stone, random), {
    heights: [-1, 1.5],
    where: (x, z) => bay(x, z) < -15,
  });
  return island.model();
}
