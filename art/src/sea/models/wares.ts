// Small models that are seen only as pictures, in the shipwright's panel.
import type { Color } from "three";
import { times } from "../../maths.ts";
import type { Model } from "../../model.ts";
import { palette } from "../../palette.ts";
import { around, bead, prop } from "../../shape/kit.ts";
import { Shape } from "../../shape/shape.ts";
import { lathe, sheet, slab, spar } from "../forms.ts";
import { barrel } from "../stores.ts";

const { amethyst, aqua, bark, biscuit, coral, flint, iron, leather, ruby, rust, violet, white } = palette;

function planks(): Model {
  const plank = (index: number): Shape =>
    slab([1.3, 0.3, 0.14], [index % 2 ? 0.08 : -0.08, 0.33 * index, 0], index % 2 ? bark : leather);
  return prop(...times(3, plank), slab([0.12, 1.04, 0.2], [0.35, -0.04, 0], iron).withMirror());
}

function canvas(): Model {
  const stripe = (index: number): Shape => {
    const [left, right] = [index, index + 1].map((seam) => 0.24 * seam - 0.6) as [number, number];
    return sheet(
      [
        [left, 0.25, 0.3],
        [right, 0.25, 0.3],
        [right * 0.85, 1.2, 0.08],
        [left * 0.85, 1.2, 0.08],
      ],
      index % 2 ? white : coral,
    );
  };
  return prop(
    ...times(5, stripe),
    spar([0, 0, 0], [0, 1.4, 0], 0.05, bark),
    spar([-0.65, 1.2, 0.05], [0.65, 1.2, 0.05], 0.04, bark),
  );
}

function shot(): Model {
  return prop(around(3, bead(0.3, [0, 0.3, 0.34], iron, 8)), bead(0.3, [0, 0.76, 0], flint, 8));
}

function grapnel(): Model {
  const fluke = Shape.join(
    spar([0, 0, 0], [0, 0.12, 0.4], 0.07, iron),
    spar([0, 0.1, 0.38], [0, 0.55, 0.5], 0.08, flint, 5, 0),
  );
  return prop(spar([0, 0, 0], [0, 1.1, 0], 0.07, iron), bead(0.14, [0, 1.12, 0], biscuit), around(4, fluke));
}

function chain(): Model {
  const links = times(4, (index) => bead(0.1, [0.16 * index - 0.24, 0.34 + 0.14 * index, 0], flint, 4));
  return prop(bead(0.28, [-0.5, 0.14, 0], iron, 8), bead(0.28, [0.5, 0.96, 0], iron, 8), ...links);
}

function spice(): Model {
  return prop(
    lathe(8, [
      [0, 0, biscuit],
      [0.42, 0],
      [0.5, 0.3],
      [0.42, 0.6, leather],
      [0.5, 0.7, rust],
      [0.3, 0.85],
      [0, 1.1],
    ]),
  );
}

function silk(): Model {
  const bolt = (x: number, y: number, color: Color): Shape =>
    lathe(8, [
      [0, -0.55, white],
      [0.1, -0.55, color],
      [0.26, -0.55],
      [0.26, 0.55],
      [0.1, 0.55, white],
      [0, 0.55],
    ])
      .turn([90, 0, 0])
      .move([x, y, 0]);
  return prop(bolt(-0.26, 0.26, violet), bolt(0.26, 0.26, aqua), bolt(0, 0.7, ruby));
}

function gems(): Model {
  const gem = (color: Color): Shape =>
    lathe(6, [
      [0, 0, color],
      [0.4, 0.45],
      [0.24, 0.65],
      [0, 0.65],
    ]);
  return prop(gem(ruby).move([-0.35, 0, 0.1]), gem(aqua).move([0.35, 0, 0.1]), gem(amethyst).move([0, 0.45, -0.2]));
}

export const WARES: Record<string, () => Model> = {
  planks,
  canvas,
  shot,
  grapnel,
  chain,
  rum: () => prop(barrel(1)),
  spice,
  silk,
  gems,
};
