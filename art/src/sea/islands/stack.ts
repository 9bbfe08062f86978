import type { Pair } from "../../maths.ts";
import type { Model } from "../../model.ts";
import { palette, ramps } from "../../palette.ts";
import { Shape } from "../../shape/shape.ts";
import { spar } from "../forms.ts";
import { Island } from "../land/island.ts";
import { hill, strand, within } from "../land/relief.ts";
import { soils } from "../land/soils.ts";
import { palm, shrub } from "../scenery/plants.ts";
import { pebble, span, strata, tor } from "../scenery/rocks.ts";
import { streamer } from "../streamer.ts";

const PILLAR: Pair[] = [
  [21, -2],
  [18, 7],
  [16, 9],
  [16.5, 17],
  [14, 19],
  [13, 30],
  [14.5, 33],
  [13.5, 42],
  [11, 44],
  [10.5, 55],
  [12.5, 58],
  [12, 65],
  [9, 68],
];
const BUTTRESS: Pair[] = [
  [12, -2],
  [10, 7],
  [8, 9],
  [7.5, 18],
  [8.5, 22],
  [9.5, 33],
  [7, 39],
];
const STUMP: Pair[] = [
  [7, -3],
  [5, 5],
  [4, 7],
  [5, 13],
  [3.5, 16],
];

export function stack(): Model {
  const [land, scree] = [within([0, 0], [50, 44], 2), hill([-10, 4], 36, 4)];
  const island = new Island({
    id: "stack",
    seed: 6,
    cell: 4.4,
    soil: soils.desert,
    anchorage: [0, -92],
    landfall: [4, 0],
    height: (x, z) => strand(land(x, z)) + scree(x, z),
  });
  const { random } = island;
  island.afloat("ring", [140, 0]);
  // The arch is set askew, so that it shows from the anchorage and from the ring.
  island.place(strata(PILLAR, ramps.rust, random), [-16, -4], 0, 2);
  island.place(strata(BUTTRESS, ramps.rust, random), [24, 19], 0, 0);
  island.place(span(38, 30, 6, ramps.rust, random), [6, 8.7], -30, 0);
  island.place(strata(STUMP, ramps.rust, random), [-24, 36], 0, 0);
  island.place(strata(STUMP, ramps.rust, random), [-46, -22], 70, -3);
  const flag = Shape.join(
    spar([0, -1, 0], [0, 10, 0], 0.25, palette.barkShade),
    streamer(8, 3.2, palette.cream).move([0, 10, 0]),
  );
  island.place({ shape: flag, radius: 0 }, [-16, -4], 0, 70);
  island.scatter(20, () => tor(random.between(1.5, 4), random.between(2, 5), ramps.rust, random), { heights: [-1, 6] });
  island.scatter(5, palm, { heights: [1.3, 3] });
  island.scatter(16, () => shrub(random, soils.scrub.turf), { heights: [1.8, 6] });
  island.scatter(30, () => pebble(ramps.rust, random), { heights: [0.3, 6] });
  return island.model();
}
