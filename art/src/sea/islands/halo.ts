import type { Model } from "../../model.ts";
import { palette, ramps } from "../../palette.ts";
import { lathe } from "../forms.ts";
import { Island } from "../land/island.ts";
import { noise, polar, strand } from "../land/relief.ts";
import { soils } from "../land/soils.ts";
import { palm, shrub } from "../scenery/plants.ts";
import { tor } from "../scenery/rocks.ts";

const RADIUS = 78;
const HALF_GAP = 22.5;

export function halo(): Model {
  const inland = (x: number, z: number): number =>
    Math.min(14 + 2.5 * noise(x, z, 35) - Math.abs(Math.hypot(x, z) - RADIUS), Math.abs(z) - HALF_GAP - 1);
  const island = new Island({
    id: "halo",
    seed: 5,
    cell: 5.6,
    soil: soils.coral,
    anchorage: [0, -142],
    landfall: [0, -RADIUS],
    height: (x, z) => (inland(x, z) < 0 ? 0.42 * inland(x, z) : 1.25 * strand(inland(x, z))),
  });
  const { random } = island;
  island.series(
    "gate",
    [
      [-92, 0],
      [0, 12],
      [92, 0],
      [150, 25],
      [95, 112],
      [-25, 138],
      [-130, 65],
    ],
    0,
  );
  const bed = lathe(20, [
    [RADIUS - 8, -2.6],
    [40, -2.4],
    [0, -2.4],
  ]);
  island.place(
    { shape: bed.paint(({ position }) => (position.length() > 50 ? palette.shallows : palette.aqua)), radius: 0 },
    [0, 0],
    0,
    0,
  );
  for (const bearing of [62, 118, 242, 298])
    island.place(tor(3.5, 7, [palette.coral, palette.pink, palette.white], random), polar(RADIUS, bearing));
  island.scatter(54, palm, { heights: [1.5, 5] });
  island.scatter(
    30,
    () => shrub(random, random.pick([ramps.leaf, [palette.coral, palette.pink, palette.cream] as const])),
    { heights: [1.7, 5] },
  );
  return island.model();
}
