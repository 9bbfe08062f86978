import { type Art, all, fill, form, line, lit, place, repeat, rod, within } from "../flat/brush.ts";
import { blend, C, darker } from "../flat/colours.ts";
import { box, leaf, oval } from "../flat/paths.ts";
import { TAU } from "../maths.ts";
import type { Random } from "../random.ts";

export type Leaves = readonly [shade: string, middle: string, sun: string];

export const GREEN: Leaves = [blend(C.leafShade, C.leaf, 0.35), blend(C.leaf, C.leafSun, 0.2), C.leafSun];
const GOLDEN: Leaves = [C.goldShade, C.gold, C.goldSun];
const PETALS = [C.white, C.pink, C.coral, C.goldSun, C.violet];

export function foliage(
  random: Random,
  x: number,
  y: number,
  rx: number,
  ry: number,
  [shade, middle, sun] = GREEN,
): Art {
  const lobes = 9 + Math.round(rx / 14);
  const lobe = (TAU * (rx + ry)) / lobes / 3.4;
  const mass =
    oval(x, y, rx, ry) +
    repeat(lobes, (i) =>
      oval(
        x + rx * Math.cos((i * TAU) / lobes),
        y + ry * Math.sin((i * TAU) / lobes),
        lobe * random.between(0.8, 1.25),
      ),
    );
  const sprigs = (count: number, dx: number, dy: number): string =>
    repeat(count, () =>
      leaf(
        x + dx + random.spread(rx * 0.75),
        y + dy + random.spread(ry * 0.65),
        random.between(12, 19),
        random.between(100, 220),
        0.5,
      ),
    );
  return all(
    line(mass, darker(shade, 0.35), 3.6),
    lit(mass, middle, shade, ry * 0.45),
    within(
      mass,
      fill(sprigs((rx * ry) / 330, rx * 0.3, -ry * 0.55), sun),
      fill(sprigs((rx * ry) / 700, -rx * 0.2, ry * 0.3), shade),
    ),
  );
}

function blossom(x: number, y: number, colour: string, size = 4): Art {
  const petals = repeat(5, (i) =>
    oval(x + size * Math.sin((i * TAU) / 5), y - size * Math.cos((i * TAU) / 5), size * 0.75),
  );
  return fill(petals, colour) + fill(oval(x, y, size * 0.55), C.gold);
}

export function bush(random: Random, x: number, y: number, rx: number, ry: number, petals = random.pick(PETALS)): Art {
  return (
    foliage(random, x, y, rx, ry) +
    repeat(rx / 6, (i) => blossom(x - rx + i * 12 + 5, y + random.spread(ry * 0.9), petals))
  );
}

export function tuft(random: Random, x: number, y: number, height: number, colour = C.leaf): Art {
  return repeat(7, (i) =>
    fill(
      leaf(x + (i - 3) * height * 0.07, y, height * random.between(0.6, 1), (i - 3) * 13 + random.spread(6), 0.12),
      i % 2 ? colour : blend(colour, C.leafSun, 0.35),
    ),
  );
}

export function wildFlowers(random: Random, x: number, y: number, height: number): Art {
  const stems = repeat(4, (i) => {
    const [dx, dy] = [(i - 1.5) * height * 0.26, -height * random.between(0.7, 1.15)];
    return (
      line(`M${x},${y}q${dx},${dy / 3} ${dx},${dy}`, C.leafShade, height / 22) +
      blossom(x + dx, y + dy, random.pick(PETALS), height / 11)
    );
  });
  return stems + tuft(random, x, y, height * 0.8);
}

export function flowerPot(random: Random, x: number): Art {
  return (
    bush(random, x, -48, 20, 14) +
    place(x, 0, form("M-13,0l-5,-28h36l-5,28Z", C.terracotta) + form(box(-21, -33, 42, 9, 3), C.terracotta, 2))
  );
}

/** Climbs from the ground. */
export function ivy(random: Random, x: number, height: number, petals?: string): Art {
  const across = (y: number): number => x + 16 * Math.sin(y / 38);
  const leaves = repeat(height / 3.2, (i) =>
    form(
      leaf(across(i * 3.2) + random.spread(9), -i * 3.2 - 10, random.between(16, 24), random.spread(140), 0.55),
      random.pick(GREEN),
      0,
    ),
  );
  return (
    leaves +
    (petals ? repeat(height / 24, (i) => blossom(across(i * 24) + random.spread(20), -30 - i * 24, petals, 5)) : "")
  );
}

export function oak(random: Random): Art {
  const trunk =
    "M-62,0Q-30,-20 -30,-130Q-30,-250 -120,-350l26,-16Q-30,-310 -10,-260Q0,-320 -6,-400h36Q34,-320 30,-270Q70,-300 120,-370l20,18Q40,-240 36,-150Q32,-30 66,0Z";
  return all(
    foliage(random, -130, -400, 110, 62),
    foliage(random, 150, -410, 105, 60),
    form(
      trunk,
      C.bark,
      16,
      line("M-8,-30q8,-70 -2,-130M16,-90q-4,-70 6,-120M-22,-200l-16,-50", C.barkShade, 3),
      fill(oval(6, -196, 9, 15), C.barkShade),
    ),
    foliage(random, 0, -520, 150, 66),
    foliage(random, -70, -440, 95, 48),
    foliage(random, 85, -455, 85, 44),
  );
}

export function birch(random: Random): Art {
  const marks = repeat(9, (i) => `M${i % 2 ? -14 : 4},${-28 - i * 30}h${random.between(8, 13)}`);
  return all(
    rod("M0,-190q-40,-30 -56,-90M2,-220q40,-20 54,-80", C.white, 6),
    form("M-15,0Q-5,-160 -7,-340h14Q9,-160 15,0Z", C.white, 5, line(marks, C.sheepskin, 4)),
    foliage(random, 4, -410, 58, 54, GOLDEN),
    foliage(random, 56, -330, 54, 42, GOLDEN),
    foliage(random, -50, -312, 58, 44, GOLDEN),
  );
}
