import { type Art, all, fill, form, line, place, repeat, rod } from "../flat/brush.ts";
import { blend, C, darker, lighter } from "../flat/colours.ts";
import { box, leaf, oval, slab } from "../flat/paths.ts";
import type { Picture } from "../output/picture.ts";
import { Random } from "../random.ts";
import { tuft } from "./greenery.ts";
import { STONE, stones } from "./masonry.ts";

const TILE = 1200;
/** Feet are at 0, a little in front of where the paving meets the houses. */
export const BACK = -22;

function pile(x: number, top: number, colour = C.bark): Art {
  return form(
    box(x - 13, top, 26, 200 - top, 6),
    colour,
    6,
    line(`M${x + 3},${top + 14}v50m-7,20v50`, darker(colour, 0.3), 2),
    fill(box(x - 14, 118, 28, 90), C.needleShade, 0.7),
  );
}

/** Paving and the wall below it, which tiles along the street. */
export function quay(): Picture {
  const random = new Random(31);
  const paving = blend(C.biscuit, C.stoneSun, 0.5);
  const cobbles = repeat(4, (row) =>
    repeat(TILE / 40 + 1, (i) => {
      // Seeded by its place, so that the stone which straddles the join is the same on both sides.
      const own = new Random(((i % (TILE / 40)) * 4 + row + 1000) ** 3);
      return fill(
        slab(own, i * 40 - (row % 2) * 20 + 1.5, BACK + 1 + row * 13, 37, 10.5, 7),
        lighter(paving, own.pick([0, 0.15, 0.3, 0.5])),
      );
    }),
  );
  const weed = repeat(70, (i) =>
    fill(
      leaf(14 + i * 16.9, 170, random.between(30, 62), random.spread(6), 0.3),
      random.pick([C.needle, C.needleShade, C.moss]),
      0.8,
    ),
  );
  const ring = (x: number): Art => fill(oval(x, 76, 6), C.soot) + rod(oval(x, 90, 13), C.slate, 3);
  const art = all(
    fill(box(0, BACK, TILE, 60), darker(paving, 0.12)),
    cobbles,
    fill(box(0, BACK, TILE, 7), C.dusk, 0.13),
    stones(random, 0, 50, TILE, 132, 33, darker(STONE, 0.17)),
    fill(box(0, 50, TILE, 14), C.dusk, 0.22),
    weed,
    repeat(TILE / 100, (i) => form(slab(random, i * 100 + 1.5, 31, 97, 22), C.stoneSun, 5)),
    ring(130),
    ring(760),
    pile(420, 40),
    pile(1020, 40),
    tuft(random, 600, 34, 22),
    tuft(random, 205, 34, 16),
    tuft(random, 890, 118, 26),
  );
  return { art, frame: [0, BACK, TILE, 200], scale: 1.25 };
}

/** Timber on piles, between two places along the street. */
export function pier(from: number, to: number): Art {
  const random = new Random(32);
  const bays = Math.round((to - from) / 200);
  const at = (bay: number): number => from + 30 + (bay * (to - from - 60)) / bays;
  const shade = darker(C.bark, 0.3);
  return all(
    repeat(bays, (i) => rod(`M${at(i)},50L${at(i + 1)},160M${at(i)},160L${at(i + 1)},50`, shade, 9)),
    repeat(bays, (i) => rod(`M${at(i)},-88Q${at(i + 0.5)},-44 ${at(i + 1)},-88`, C.biscuit, 4)),
    repeat(
      bays + 1,
      (i) => form(box(at(i) - 10, -104, 20, 90, 6), C.bark, 5) + rod(`M${at(i) - 10},-90h20m-20,7h20`, C.biscuit, 3),
    ),
    form(
      box(from, BACK, to - from, 54),
      C.leatherDark,
      0,
      repeat((to - from) / 28 + 1, (i) =>
        fill(`M${from + i * 28 + 1},${BACK}h26l-8,54h-26Z`, lighter(C.leather, random.between(0.2, 0.5))),
      ),
    ),
    form(box(from, 32, to - from, 22, 3), C.leather, 5),
    repeat(bays + 1, (i) => pile(at(i), 26) + place(at(i), 44, fill(oval(0, 0, 3), C.soot))),
  );
}

/** The water in front of the quay. Its bottom row is plain, since the engine stretches that. */
export function water(): Picture {
  const random = new Random(33);
  const swell = (y: number, length: number, shift: number): string =>
    `M${-shift},${y}${repeat(TILE / length + 1, () => `q${length / 2},${length / 6} ${length},0`)}`;
  const band = (y: number, length: number, shift: number, depth: number): Art =>
    fill(`${swell(y, length, shift)}V400H${-shift}Z`, blend(C.sea, C.seaDeep, depth));
  const glints = repeat(46, () =>
    line(
      `M${random.between(10, TILE - 70)},${random.between(34, 330)}q14,6 ${random.between(24, 56)},0`,
      C.haze,
      3,
      0.45,
    ),
  );
  const art = all(
    band(6, 75, 0, 0.05),
    line(swell(6, 75, 0), C.white, 5),
    band(44, 120, 40, 0.25),
    band(100, 150, 90, 0.5),
    band(170, 200, 30, 0.75),
    band(260, 240, 130, 1),
    glints,
  );
  return { art, frame: [0, 0, TILE, 360], scale: 0.8 };
}
