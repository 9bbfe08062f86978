import { cyclic, type Pair } from "../../maths.ts";
import type { Model } from "../../model.ts";
import { palette, ramps } from "../../palette.ts";
import { Island } from "../land/island.ts";
import { bluff, noise, polar, strand, within } from "../land/relief.ts";
import { soils } from "../land/soils.ts";
import { shack } from "../scenery/buildings.ts";
import { goods, lamp, pier, skiff } from "../scenery/harbour.ts";
import { palm, shrub } from "../scenery/plants.ts";
import { fang, tor } from "../scenery/rocks.ts";

const STORES: Pair[] = [
  [-33, -2],
  [0, 27],
  [33, -2],
];
const WATCH: Pair[] = [
  [-22, 4],
  [-14, 19],
  [14, 19],
  [22, 4],
];

export function hollow(): Model {
  const [land, shelf] = [within([0, 0], [70, 66]), within([0, 4], [50, 38], 1)];
  const [pool, mouth] = [within([0, -32], [29, 26], 1), within([0, -62], [21, 40], 1)];
  const island = new Island({
    id: "hollow",
    seed: 10,
    cell: 5.2,
    soil: soils.cove,
    anchorage: [0, -108],
    landfall: [0, 10],
    height: (x, z) => {
      const ashore = -Math.max(pool(x, z), mouth(x, z));
      const ridge = bluff(Math.min(land(x, z), -shelf(x, z), ashore - 3), 16 + z / 9 + 3 * noise(x, z, 22));
      return Math.max(Math.min(strand(ashore), 1.6, land(x, z)), ridge);
    },
  });
  const { random } = island;
  const { bark, driftwood, slate, teal, wine } = palette;
  island.series("store", STORES);
  island.series("watch", WATCH);
  island.keepClear([...WATCH, cyclic(WATCH, 0)], 4);
  for (const store of STORES) for (const corner of WATCH) island.keepClear([store, corner], 3);
  const shacks: [Pair, number][] = [
    [[-41, 1], 105],
    [[0, 35], 180],
    [[41, 1], -105],
    [[-27, 26], 135],
    [[27, 26], -135],
  ];
  for (const [index, [at, yaw]] of shacks.entries()) {
    island.place(shack(index % 2 ? driftwood : bark, cyclic([wine, teal, slate], index)), at, yaw);
    island.place(lamp(), polar(6.5, yaw + 42, at));
  }
  for (const [at, yaw] of [
    [[-33, 13], 30],
    [[33, 13], 140],
    [[-9, 31], 0],
    [[10, 30], 20],
    [[0, 12], 10],
  ] as const)
    island.place(goods(), at, yaw);
  island.place(pier(3, 15, random), [-14, -5], 160, 0);
  island.place(skiff(wine, palette.soot), [-15, -19], 160, 0);
  island.place(skiff(driftwood), [14, -8], 30, 0.1);
  for (const at of [
    [-21, -52],
    [21, -52],
    [-24, -10],
    [24, -10],
  ] as const)
    island.place(lamp(), at, 0, Math.max(0.8, island.groundAt(at)));
  island.scatter(20, () => tor(random.between(4, 7), random.between(8, 17), ramps.basalt, random), {
    heights: [0, 12],
    slopes: [1, 9],
    where: (x, z) => shelf(x, z) < -9 && Math.abs(x) + Math.max(0, z) > 36,
  });
  island.scatter(8, () => fang(random.between(4, 6), random.between(10, 17), 3, ramps.basalt, random), {
    heights: [12, 30],
    slopes: [0, 1],
  });
  island.scatter(14, palm, { heights: [9, 30], slopes: [0, 0.6] });
  island.scatter(24, () => shrub(random, ramps.needle), { heights: [8, 30] });
  return island.model();
}
