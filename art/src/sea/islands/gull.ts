import type { Model } from "../../model.ts";
import { palette, ramps } from "../../palette.ts";
import { Island } from "../land/island.ts";
import { hill, strand, within } from "../land/relief.ts";
import { soils } from "../land/soils.ts";
import { goods, skiff } from "../scenery/harbour.ts";
import { fern, palm, shrub } from "../scenery/plants.ts";
import { pebble, tor } from "../scenery/rocks.ts";

export function gull(): Model {
  const [land, bight, dune] = [within([0, 0], [48, 44], 2), within([-38, -30], [20, 20]), hill([6, 8], 28, 3.5)];
  const island = new Island({
    id: "gull",
    seed: 2,
    cell: 4,
    soil: soils.cay,
    anchorage: [0, -92],
    landfall: [4, 0],
    height: (x, z) => 0.8 * strand(Math.min(land(x, z), -bight(x, z))) + dune(x, z),
  });
  const { random } = island;
  island.series(
    "gate",
    [
      [68, -137],
      [85, -69],
      [88, 1],
    ],
    0,
  );
  island.series(
    "target",
    [
      [123, 50],
      [123, 80],
      [123, 110],
    ],
    0,
  );
  island.place(tor(6, 12, ramps.bone, random), [-24, 24]);
  island.place(tor(4.5, 7, ramps.bone, random), [-31, 19]);
  island.place(tor(3.5, 4, ramps.bone, random), [-19, 31]);
  island.place(skiff(palette.coral), [15, -33], 30);
  island.place(goods(), [20, -27], 40);
  island.scatter(30, palm, { heights: [1.7, 9] });
  island.scatter(20, fern, { heights: [1.7, 9] });
  island.scatter(14, shrub, { heights: [2, 9] });
  island.scatter(24, () => pebble(ramps.bone, random), { heights: [0, 1.5] });
  return island.model();
}
