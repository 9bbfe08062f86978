import { ease, type Pair, times } from "../../maths.ts";
import type { Model } from "../../model.ts";
import { palette, ramps } from "../../palette.ts";
import { Shape } from "../../shape/shape.ts";
import { lathe, slab } from "../forms.ts";
import { Island } from "../land/island.ts";
import { polar, strand, within } from "../land/relief.ts";
import { soils } from "../land/soils.ts";
import { pane } from "../scenery/buildings.ts";
import { lamp } from "../scenery/harbour.ts";
import { deadTree } from "../scenery/plants.ts";
import { fang, pebble } from "../scenery/rocks.ts";
import { type Scenery, together } from "../scenery/scenery.ts";

const SPIRES = 12;

/** A steepled tower with rows of lit windows. */
function steeple(radius: number, height: number, [x, z]: Pair): Omit<Scenery, "radius"> {
  const { basalt, basaltShade, dusk, gold, ink, white } = palette;
  const shape = lathe(6, [
    [radius * 1.3, -3, ink],
    [radius, height * 0.15, basaltShade],
    [radius, height - 2, basalt],
    [radius * 1.25, height - 0.5],
    [radius * 1.25, height + 0.6, dusk],
    [radius * 0.5, height + radius * 1.2],
    [0.25, height + radius * 2.8, gold],
    [0, height + radius * 3.4],
  ]);
  const rows = Math.floor(height / 9);
  const windows = times(rows * 6, (index) =>
    pane(radius * 0.3, 3, [0, height - 6.5 - 7.5 * Math.floor(index / 6), radius * 0.866 + 0.1], white).turn([
      0,
      30 + index * 60,
      0,
    ]),
  );
  const solid = lathe(6, [
    [radius * 1.25, -3],
    [radius, height],
  ]);
  return { shape: shape.move([x, 0, z]), glow: Shape.join(...windows).move([x, 0, z]), solid: solid.move([x, 0, z]) };
}

function citadel(): Scenery {
  const walls = lathe(6, [
    [20, -4, palette.ink],
    [18, 10, palette.basalt],
    [19, 11],
    [19, 12.5, palette.basaltShade],
    [0, 12.5],
  ]);
  const merlons = times(24, (index) =>
    slab([1.7, 1.6, 1], [((index % 4) - 1.5) * 3.2, 12.5, 15.9], palette.basalt).turn([
      0,
      30 + 60 * Math.floor(index / 4),
      0,
    ]),
  );
  const gate = {
    shape: slab([7, 10, 4], [0, -2, 16], palette.basalt).turn([0, 30, 0]),
    glow: pane(3.6, 6, [0, 0, 18.1], palette.white).turn([0, 30, 0]),
  };
  return together(
    24,
    {
      shape: Shape.join(walls, ...merlons),
      solid: lathe(6, [
        [20.5, -4],
        [19, 12.5],
        [0, 12.5],
      ]),
    },
    gate,
    steeple(8, 42, [0, 0]),
    ...times(6, (corner) => steeple(3.8, corner % 2 ? 20 : 28, polar(18, corner * 60))),
  );
}

export function crown(): Model {
  const [land, mount] = [within([0, 0], [66, 66], 2), within([0, 0], [33, 33], 2)];
  const island = new Island({
    id: "crown",
    seed: 14,
    cell: 5.2,
    soil: soils.blight,
    anchorage: [0, -114],
    landfall: [0, 0],
    light: palette.witchfire,
    height: (x, z) => strand(land(x, z)) + 6 * ease(mount(x, z), -3, 6),
    paths: [
      {
        points: [
          [0, 1.7, -54],
          [0, 3, -44],
          [0, 8.3, -24],
        ],
        reach: 4.5,
      },
    ],
  });
  const { random } = island;
  island.afloat("lair", [176, 0]);
  island.place(citadel(), [0, 0], 150, 8.3);
  island.guns([polar(63, 120), polar(63, 60)], 5);
  for (const spire of times(SPIRES, (index) => index)) {
    const bearing = 15 + (spire * 360) / SPIRES;
    island.place(fang(8, spire % 2 ? 34 : 48, 9, ramps.basalt, random), polar(52, bearing), bearing, 1);
  }
  for (const z of [-44, -34, -25]) for (const x of [-5, 5]) island.place(lamp(), [x, z]);
  island.scatter(12, () => fang(random.between(2, 3.5), random.between(6, 13), 2, ramps.basalt, random), {
    heights: [-1.5, 1.5],
  });
  island.scatter(10, deadTree, { heights: [2, 9] });
  island.scatter(30, () => pebble(ramps.basalt, random), { heights: [0.5, 9] });
  return island.model();
}
