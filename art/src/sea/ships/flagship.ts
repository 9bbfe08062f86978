import { type Triple, times } from "../../maths.ts";
import type { Model } from "../../model.ts";
import { palette } from "../../palette.ts";
import { Shape } from "../../shape/shape.ts";
import { slab, spar } from "../forms.ts";
import { skullShape } from "../models/skull.ts";
import { streamer } from "../streamer.ts";
import { guns, lanterns, mast, rope, wheel, yard } from "./fittings.ts";
import { shipHull } from "./hull.ts";
import { squareSail } from "./sails.ts";

const DECK = 2.4;
const MASTS = [
  { name: "Fore", z: 6.8, height: 17.5, foot: 6.2, width: 8.4 },
  { name: "Main", z: 0, height: 21.5, foot: 6.2, width: 10.4 },
  { name: "Mizzen", z: -7, height: 17, foot: 8.2, width: 7 },
] as const;

/** Two gilded storeys, and their windows. */
function sternCastle(): { walls: Shape; windows: Shape } {
  const { gold, wine, soot, bark, lamplight, ink } = palette;
  const storey = (width: number, from: number, y: number): Shape => {
    const [length, middle] = [13.2 + from, (from - 13.2) / 2];
    const posts = times(4, (post) => slab([0.16, 0.6, 0.16], [width / 2, y + 2.1, from - (post * length) / 3], gold));
    return Shape.join(
      slab([width, 1.9, length], [0, y, middle], y > 3 ? wine : soot),
      slab([width + 0.4, 0.22, length + 0.4], [0, y + 1.9, middle], gold),
      slab([width - 0.2, 0.05, length - 0.2], [0, y + 2.12, middle], bark),
      Shape.join(...posts, slab([0.22, 0.14, length + 0.2], [width / 2, y + 2.7, middle], gold)).withMirror(),
    );
  };
  const panes = (width: number, y: number): Shape[] => [
    ...[0.55, 1.5, 2.45].map((x) => slab([0.6, 0.9, 0.1], [x, y, -13.2], lamplight)),
    ...[-12.3, -11.2].map((z) => slab([0.1, 0.8, 0.65], [width / 2, y, z], lamplight)),
  ];
  return {
    walls: Shape.join(storey(7, -8, DECK), storey(6.2, -10.2, DECK + 2.1), slab([1.2, 1.7, 0.1], [0, DECK, -8], ink)),
    windows: Shape.join(...panes(7, DECK + 0.75), ...panes(6.2, DECK + 2.7)).withMirror(),
  };
}

export function flagship(): Model {
  const { soot, tar, wine, gold, bark, barkShade, ink, lamplight, tint } = palette;
  const sails = MASTS.flatMap(({ name, z, height, foot, width }) => {
    const course = foot + (height - foot) * 0.47;
    const upper: Triple = [0, height - 1.8, z + 0.3];
    return [
      { name: `Sail${name}`, top: [0, course, z + 0.4] as Triple, width, drop: course - foot, skull: true },
      { name: `Sail${name}Top`, top: upper, width: width * 0.7, drop: upper[1] - course - 1.1, skull: false },
    ];
  });
  const { walls, windows } = sternCastle();
  const { frames, glow } = lanterns(
    [
      [2.9, 7, -13.1],
      [-2.9, 7, -13.1],
      [0, 6.9, -13.1],
    ],
    1.7,
    lamplight,
  );
  const shape = Shape.join(
    shipHull({ length: 26, beam: 8, deck: DECK, belly: 0.04, planks: tar, band: wine, trim: gold, boards: bark }),
    walls,
    frames,
    ...MASTS.map(({ z, height, foot }) =>
      mast(z, height, foot + (height - foot) * 0.47 + 0.5, [3.55, 3], barkShade, gold),
    ),
    ...sails.map(({ top, width }) => yard(top, width, barkShade)),
    ...times(6, (gun) => guns([4.5, 2.55, -5.5 + gun * 2.2], 3.98, 1.35, gold)),
    spar([0, 3.6, 11], [0, 6.4, 18], 0.32, barkShade, 5, 0.1),
    rope([0, 6.3, 17.7], [0, 16.5, 6.8]),
    rope([0, 16.8, 6.8], [0, 20.4, 0]),
    rope([0, 16.2, -7], [0, 20.4, 0]),
    skullShape().scale([2.1, 2.1, 2.1]).move([0, 2.3, 13]),
    wheel([0, DECK, -5.4]),
  );
  const panels = [wine, soot, ink, ink, soot, wine];
  return {
    shape,
    tinted: Shape.join(...MASTS.map(({ z, height }) => streamer(4, 1.1, tint).turn([0, 70, 0]).move([0, height, z]))),
    glows: [{ ...glow, shape: Shape.join(glow.shape, windows) }],
    parts: sails.map(({ name, top, width, drop, skull }) => squareSail(name, top, width, drop, { panels, skull })),
  };
}
