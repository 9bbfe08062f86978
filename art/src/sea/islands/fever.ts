import { cyclic, type Pair, type Triple } from "../../maths.ts";
import type { Model } from "../../model.ts";
import { palette, type Ramp, ramps } from "../../palette.ts";
import { Island } from "../land/island.ts";
import { hill, polar, strand, within } from "../land/relief.ts";
import { soils } from "../land/soils.ts";
import { broadleaf, fern, palm, shrub } from "../scenery/plants.ts";
import { column, idol, ziggurat } from "../scenery/ruins.ts";

const GLADES: Triple[] = [
  [-32, 3, -18],
  [33, 3, -16],
  [-22, 4, 30],
];
const CANOPIES: Ramp[] = [ramps.needle, ramps.needle, ramps.leaf, [palette.needleShade, palette.teal, palette.leafSun]];

export function fever(): Model {
  const [land, mound] = [within([0, 0], [68, 66]), hill([18, 24], 42, 4)];
  const fork: Triple = [0, 2.8, -26];
  const island = new Island({
    id: "fever",
    seed: 9,
    cell: 5.8,
    soil: soils.jungle,
    anchorage: [0, -116],
    landfall: [0, 0],
    light: palette.ruby,
    height: (x, z) => strand(land(x, z)) + mound(x, z),
    paths: [
      { points: [[0, 1.6, -55], fork, cyclic(GLADES, 0), [-34, 3.2, 8], cyclic(GLADES, 2)], reach: 4 },
      { points: [fork, cyclic(GLADES, 1)], reach: 4 },
      { points: [fork, [8, 4.4, 2]], reach: 4 },
    ],
    pads: GLADES.map((at) => ({ points: [at], reach: 10.5 })),
  });
  const { random } = island;
  island.series(
    "glade",
    GLADES.map(([x, , z]): Pair => [x, z]),
  );
  island.place(ziggurat(), [16, 22], 200, 5);
  for (const x of [-8, 8]) island.place(idol(), [x, -53], 180);
  for (const [index, [x, , z]] of GLADES.entries()) {
    const bearing = cyclic([250, 80, 330], index);
    island.place(idol(), polar(13, bearing, [x, z]), bearing + 180);
    for (const turn of [-35, 35]) island.place(column(random), polar(12, bearing + turn, [x, z]));
  }
  island.scatter(62, () => broadleaf(random, random.between(12, 20), random.pick(CANOPIES)), { heights: [1.9, 9] });
  island.scatter(14, palm, { heights: [1, 2] });
  island.scatter(20, fern, { heights: [1.8, 9] });
  island.scatter(
    20,
    () => shrub(random, random.pick([ramps.leaf, [palette.wine, palette.ruby, palette.pink] as const])),
    { heights: [1.8, 9] },
  );
  return island.model();
}
