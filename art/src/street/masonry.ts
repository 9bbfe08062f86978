import { type Art, all, fill, form, line, lit, repeat } from "../flat/brush.ts";
import { blend, C, darker } from "../flat/colours.ts";
import { box, slab } from "../flat/paths.ts";
import type { Random } from "../random.ts";

export const STONE = blend(C.stone, C.stoneSun, 0.55);

/** Courses that end flush with both sides, so that a wall can be tiled. */
export function stones(
  random: Random,
  x: number,
  y: number,
  width: number,
  height: number,
  course = 24,
  colour = STONE,
): Art {
  const rows = Math.max(1, Math.round(height / course));
  const blocks = repeat(rows, (row) => {
    let art = "";
    for (let left = 0; left < width; ) {
      const wanted = course * random.between(1.3, 2.5);
      const length = width - left - wanted < course ? width - left : wanted;
      const tone = blend(colour, random.pick([C.stoneSun, C.stoneShade, C.biscuit, colour]), 0.3);
      art += lit(
        slab(random, x + left + 1.5, y + (row * height) / rows + 1.5, length - 3, height / rows - 3, 8),
        tone,
        darker(tone, 0.1),
        3,
      );
      left += length;
    }
    return art;
  });
  return fill(box(x, y, width, height), darker(colour, 0.3)) + blocks;
}

/** Low enough to see the bay over. */
export function seaWall(random: Random, from: number, to: number): Art {
  const count = Math.round((to - from) / 60);
  const length = (to - from) / count;
  return all(
    line(box(from, -56, to - from, 56), darker(STONE, 0.58), 3.6),
    stones(random, from, -56, to - from, 56, 20),
    repeat(count, (i) => form(slab(random, from + i * length, -68, length - 2, 14), C.stoneSun, 3)),
  );
}

export function chimney(random: Random, x: number, y: number): Art {
  return all(
    form(`M${x - 16},${y}l2,-26h12l2,26ZM${x + 3},${y}l2,-19h11l2,19Z`, C.terracotta, 3),
    form(box(x - 24, y, 48, 110), STONE, 0, stones(random, x - 24, y, 48, 110, 16)),
    form(slab(random, x - 30, y - 6, 60, 13), C.stoneSun, 3),
  );
}
