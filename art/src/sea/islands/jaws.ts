import { type Pair, times } from "../../maths.ts";
import type { Model } from "../../model.ts";
import { palette, type Ramp, ramps } from "../../palette.ts";
import { Island } from "../land/island.ts";
import { bluff, noise, strand, within } from "../land/relief.ts";
import { soils } from "../land/soils.ts";
import { palm, shrub } from "../scenery/plants.ts";
import { fang, tor } from "../scenery/rocks.ts";

const HALF_WIDTH = 25;
const HALF_LENGTH = 120;

const channel = (z: number): number => 9 * Math.sin((Math.PI * z) / HALF_LENGTH);
const beside = (side: number, out: number, z: number): Pair => [channel(z) + side * (HALF_WIDTH + out), z];

function inland(x: number, z: number): number {
  const across = Math.abs(x - channel(z)) - HALF_WIDTH;
  const breadth = 40 - 20 * (z / HALF_LENGTH) ** 2 + 4 * noise(x, z, 30);
  return Math.min(across, breadth - across, HALF_LENGTH - Math.abs(z));
}

export function jaws(): Model {
  const beach = within([54, -112], [20, 22], 1);
  const island = new Island({
    id: "jaws",
    seed: 4,
    cell: 6,
    soil: soils.slate,
    anchorage: [50, -182],
    landfall: [54, -112],
    height: (x, z) =>
      Math.max(
        strand(beach(x, z)),
        bluff(inland(x, z), 11 + 1.5 * noise(x, z, 30) + 0.4 * Math.max(0, inland(x, z) - 6)),
      ),
  });
  const { random } = island;
  island.series(
    "gate",
    [-120, -40, 40, 120].map((z): Pair => [channel(z), z]),
    0,
  );
  const guns: Pair[] = [
    [-1, -72],
    [1, -24],
    [-1, 24],
    [1, 72],
  ];
  island.guns(guns.map(([side, z]) => beside(side, 4.5, z)));
  const ivory: Ramp = [palette.navy, palette.groundIce, palette.cream];
  for (const side of [-1, 1]) {
    for (const z of times(12, (tooth) => tooth * 20 - 110)) {
      const isCanine = Math.abs(z) > 100;
      const isBehindGun = guns.some(([gunSide, gunZ]) => gunSide === side && Math.abs(gunZ - z) < 16);
      const height = isCanine ? 54 : random.between(26, 42);
      island.place(
        fang(isCanine ? 10 : 8, height, height * 0.3, ivory, random),
        beside(side, isBehindGun ? 19 : 11, z),
        -90 * side,
        5,
      );
    }
  }
  island.scatter(18, () => tor(random.between(4, 7), random.between(6, 13), soils.slate.rock, random), {
    heights: [0, 7],
    slopes: [1, 9],
    where: (x, z) => Math.abs(x - channel(z)) > 42,
  });
  island.scatter(40, () => shrub(random, ramps.needle), { heights: [9, 30], slopes: [0, 0.7] });
  island.scatter(4, palm, { heights: [1.2, 2.5] });
  return island.model();
}
