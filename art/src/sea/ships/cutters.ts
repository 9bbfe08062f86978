import type { Color } from "three";
import type { Triple } from "../../maths.ts";
import type { Model } from "../../model.ts";
import { palette } from "../../palette.ts";
import { Shape } from "../../shape/shape.ts";
import { slab, spar } from "../forms.ts";
import { barrel, crate } from "../stores.ts";
import { streamer } from "../streamer.ts";
import { guns, lanterns, mast, rope, wheel, yard } from "./fittings.ts";
import { type Lines, shipHull } from "./hull.ts";
import { type Cloth, gaffSail, squareSail } from "./sails.ts";

const DECK = 1.3;
const MAST = 1.5;
const MAIN: Triple = [0, 8.5, MAST + 0.25];
const TOP: Triple = [0, 11.3, MAST + 0.18];
const GAFF: Triple = [0, 8.1, MAST - 0.25];

type Livery = Omit<Lines, "length" | "beam" | "deck"> & { spars: Color };

/** The three single-masted ships share their sizes, deck and rig. */
function cutter(livery: Livery, cloth: Cloth, load: Shape): Model {
  const { spars, trim, band } = livery;
  const { frames, glow } = lanterns([[0, 2.5, -6.9]], 1, palette.lamplight);
  const shape = Shape.join(
    shipHull({ length: 14, beam: 5, deck: DECK, ...livery }),
    mast(MAST, 12.6, 8.9, [2.35, 1.9], spars, band),
    yard(MAIN, 6, spars),
    yard(TOP, 3.8, spars),
    spar(GAFF, [0, GAFF[1], GAFF[2] - 3.3], 0.1, spars, 5, 0.05),
    spar([0, 2, 5.8], [0, 3.5, 9.6], 0.19, spars, 5, 0.06),
    rope([0, 3.45, 9.4], [0, 11.8, MAST]),
    rope([0, 3.35, 9.2], [0, 0.6, 6.1]),
    rope([0, GAFF[1], GAFF[2] - 3.1], [0, 11.4, MAST]),
    slab([0.16, 2.3, 0.7], [0, -1, -6.85], palette.tar),
    Shape.join(...[0.45, 1.2].map((x) => slab([0.5, 0.44, 0.2], [x, 1.68, -6.96], trim))).withMirror(),
    Shape.join(...[0.45, 1.2].map((x) => slab([0.36, 0.3, 0.2], [x, 1.75, -6.99], palette.glass))).withMirror(),
    wheel([0, DECK, -4.2]),
    frames,
    load,
  );
  const plain = { ...cloth, skull: false };
  return {
    shape,
    tinted: streamer(2.6, 0.95, palette.tint).turn([0, 70, 0]).move([0, 12.55, MAST]),
    glows: [glow],
    parts: [
      squareSail("SailMain", MAIN, 6, 3.7, cloth),
      squareSail("SailTop", TOP, 3.8, 1.9, plain),
      gaffSail("SailGaff", GAFF, 3.1, 3.3, { ...plain, panels: cloth.panels.slice(0, 4) }),
    ],
  };
}

const broadsides = (lid: Color): Shape =>
  Shape.join(...[-3, -1.5, 0, 1.5, 3].map((z) => guns([2.75, 1.6, z], 2.48, 1, lid)));

export function sloop(): Model {
  const { cream, tint, leather, teal, gold, biscuit, bark, wine } = palette;
  return cutter(
    { belly: 0.02, planks: leather, band: teal, trim: gold, boards: biscuit, spars: bark },
    { panels: [cream, cream, tint, cream, tint, cream, cream] },
    Shape.join(broadsides(wine), barrel(0.8).move([0.75, DECK, 5.15]), barrel(0.65).move([-0.8, DECK, 5.1])),
  );
}

export function raider(): Model {
  const { wine, soot, tar, driftwood, barkShade, cream, coral } = palette;
  const tusks = [0, 1, 2].map((tusk) =>
    spar([1.7 - 0.55 * tusk, 1.2, 5 + 0.6 * tusk], [2.3 - 0.7 * tusk, 2.1, 6.2 + 0.7 * tusk], 0.18, cream, 4, 0),
  );
  return cutter(
    { belly: 0.02, planks: tar, band: soot, trim: wine, boards: driftwood, spars: barkShade },
    { panels: [wine, soot, wine, wine, wine, soot, wine], ragged: true, skull: true },
    Shape.join(broadsides(coral), Shape.join(...tusks).withMirror()),
  );
}

export function merchant(): Model {
  const { white, biscuit, cream, bark, straw, cornflower, leather } = palette;
  const slung = [-2.6, 1.4, 2.4].map((z) => barrel(0.95).move([2.5, 0.75, z]));
  return cutter(
    { belly: 0.05, planks: straw, band: cornflower, trim: cream, boards: biscuit, spars: bark },
    { panels: [biscuit, white, white, white, white, white, biscuit] },
    Shape.join(
      Shape.join(...slung).withMirror(),
      crate(1.15).move([0.6, DECK, 5.1]),
      crate(1).turn([0, 10, 0]).move([-0.6, DECK, 5.15]),
      crate(0.85)
        .turn([0, 30, 0])
        .move([0.4, DECK + 1.15, 5.15]),
      crate(1.1).move([1.1, DECK, -6.2]),
      barrel(1.1, leather).move([-1.1, DECK, -6.2]),
    ),
  );
}
