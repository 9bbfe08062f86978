import { ease, type Pair } from "../../maths.ts";
import type { Model } from "../../model.ts";
import { palette, ramps } from "../../palette.ts";
import { Island } from "../land/island.ts";
import { noise, within } from "../land/relief.ts";
import { soils } from "../land/soils.ts";
import { pebble, tor } from "../scenery/rocks.ts";
import { brokenMast, whale, wreck } from "../scenery/wrecks.ts";

const CARGO: Pair[] = [
  [-42, -26],
  [40, -30],
  [-40, 34],
  [2, 54],
  [48, 22],
];
const BARS: [centre: Pair, radii: Pair][] = [
  [
    [0, -56],
    [22, 11],
  ],
  [
    [-44, -24],
    [13, 20],
  ],
  [
    [42, -30],
    [17, 13],
  ],
  [
    [-38, 34],
    [18, 12],
  ],
  [
    [4, 54],
    [20, 11],
  ],
  [
    [48, 22],
    [12, 19],
  ],
  [
    [0, 2],
    [25, 16],
  ],
];
const WRECKS: [at: Pair, yaw: number, length: number, band: keyof typeof palette][] = [
  [[-24, -42], 230, 30, "teal"],
  [[56, -8], 70, 36, "wine"],
  [[-56, 10], 290, 34, "navy"],
  [[24, 40], 30, 28, "strawShade"],
  [[22, -42], 150, 22, "wine"],
  [[-22, 52], 340, 24, "teal"],
];

export function boneyard(): Model {
  const shoal = within([0, 0], [78, 76]);
  const bars = BARS.map(([centre, radii]) => within(centre, radii, 2));
  const island = new Island({
    id: "boneyard",
    seed: 11,
    cell: 5.8,
    soil: soils.shoal,
    anchorage: [0, -122],
    landfall: [0, -56],
    height: (x, z) => {
      // An unbroken lip above keel depth keeps ships out of the deeper pools behind it.
      const pools = (0.75 + 0.6 * noise(x, z, 26)) * ease(shoal(x, z), 9, 18);
      const bed = -0.6 - pools + Math.min(0, 0.4 * shoal(x, z));
      return Math.max(bed, ...bars.map((bar) => Math.min(1.4, 0.22 * (bar(x, z) + 2.4 * noise(x, z, 19)))));
    },
  });
  const { random } = island;
  island.series("cargo", CARGO);
  for (const at of CARGO) island.keepClear([at], 7);
  island.place(whale(), [0, 2], 105, 0.6);
  for (const [at, yaw, length, band] of WRECKS) island.place(wreck(length, palette[band], random), at, yaw, 0.5);
  island.scatter(10, brokenMast, { heights: [-1.6, 0.5] });
  island.scatter(14, () => tor(random.between(1.5, 3), random.between(2.5, 5.5), ramps.flint, random), {
    heights: [-1, 0],
    where: (x, z) => shoal(x, z) < 7,
  });
  island.scatter(30, () => pebble(ramps.bone, random), { heights: [0.2, 2] });
  return island.model();
}
