import { type Art, all, fill, form, line, place, repeat, rod } from "../flat/brush.ts";
import { C, darker, lighter } from "../flat/colours.ts";
import { box, leaf, oval } from "../flat/paths.ts";

export function fish(colour: string): Art {
  return form(
    "M-24,0Q-6,-17 16,-3L28,-11L25,0L28,11L16,3Q-6,17 -24,0Z",
    colour,
    3,
    fill(oval(-15, -2, 1.8), C.ink),
    line("M-9,-6q4,6 0,12", darker(colour, 0.35), 1.5),
  );
}

export function loaf(): Art {
  return form("M-22,0q-4,-22 22,-22t22,22Z", C.leather, 3, line("M-11,-16l4,7M-1,-18l4,8M9,-17l4,7", C.cream, 2.5));
}

/** 90 across and 90 high. Like the other things that stand, it is drawn from the middle of its foot. */
export function crate(colour = C.leather): Art {
  const frame = lighter(colour, 0.22);
  return all(
    form(
      box(-44, -89, 88, 89, 3),
      darker(colour, 0.12),
      0,
      repeat(4, (i) => line(`M${-27 + i * 18},-90v90`, darker(colour, 0.35), 2)),
    ),
    rod("M-36,-10L36,-80", frame, 11),
    form(box(-45, -89, 12, 89, 2) + box(33, -89, 12, 89, 2), frame, 2),
    form(box(-46, -90, 92, 13, 2) + box(-46, -13, 92, 13, 2), frame, 2),
    fill(
      repeat(4, (i) => oval(i % 2 ? 39 : -39, i < 2 ? -83 : -6, 2)),
      C.barkShade,
    ),
  );
}

export function barrel(): Art {
  return form(
    "M-29,0Q-44,-45 -29,-90H29Q44,-45 29,0Z",
    C.leather,
    9,
    line("M-15,0q-8,-45 0,-90M0,0v-90M15,0q8,-45 0,-90", C.leatherDark, 1.8),
    rod("M-40,-72q40,6 80,0M-40,-20q40,6 80,0", C.slate, 6),
  );
}

export function sack(): Art {
  return form(
    "M-26,0q-12,-34 16,-52l-7,-13q17,5 34,0l-7,13q28,18 16,52Z",
    C.biscuit,
    6,
    line("M-12,-52h24", C.leatherDark, 4),
    fill(leaf(0, -12, 24, 10), C.strawShade),
  );
}

export function lobsterPot(): Art {
  const mesh = repeat(8, (i) => `M${-70 + i * 15},0l46,-46M${-36 + i * 15},0l-46,-46`);
  return (
    form(
      "M-36,0v-18q0,-26 26,-26h20q26,0 26,26v18Z",
      C.barkShade,
      0,
      fill(oval(4, -12, 16, 8), C.coral),
      line(mesh, C.straw, 2),
    ) + rod("M-37,-2h74M-14,-2v-42M14,-2v-42", C.leather, 4)
  );
}

export function lifebuoy(): Art {
  return (
    rod(oval(0, 0, 20), C.white, 12) +
    repeat(4, (i) => place(0, 0, line("M-4,-19.6q4,-0.8 8,0", C.coral, 12), 1, 45 + i * 90))
  );
}

export function anchor(colour: string): Art {
  return rod(
    `${oval(0, -27, 5)}M0,-22V24M-12,-14h24M-22,6q2,18 22,19q20,-1 22,-19M-26,12l4,-7l7,5M26,12l-4,-7l-7,5`,
    colour,
    4,
  );
}

export function gull(): Art {
  return all(
    line("M-2,0v-12M5,0v-12", C.carrot, 2),
    form("M18,-37l12,3l-12,3Z", C.gold, 0),
    form("M-28,-24l28,-3q0,-16 11,-16q11,0 9,16q0,17 -18,17q-18,0 -30,-14Z", C.white, 3),
    form(leaf(8, -22, 36, -88, 0.3), C.silver, 2),
    fill(oval(13, -36, 1.7), C.ink),
  );
}

export function cat(): Art {
  return all(
    rod("M-22,-5q-14,6 -10,26q2,8 8,5", C.carrot, 6),
    form(oval(-2, -13, 26, 13), C.carrot, 4, line("M-16,-26l3,9M-7,-27l2,10M2,-27v9", C.hair, 3)),
    form(`M10,-18l1,-17l10,8h5l9,-8l2,17Z${oval(23, -15, 15, 13)}`, C.carrot, 2, fill(oval(24, -7, 9, 6), C.cream)),
    line("M14,-16q3,3 6,0M27,-16q3,3 6,0M23,-11h2", C.ink, 1.6),
  );
}
