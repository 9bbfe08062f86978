import { type Art, all, fill, form, line, place, repeat, rod, within } from "../flat/brush.ts";
import { blend, C, darker, lighter } from "../flat/colours.ts";
import { box, type Path, slab } from "../flat/paths.ts";
import type { Random } from "../random.ts";
import { stones } from "./masonry.ts";

/** A house without its doors and windows, centred on the origin. */
export interface Shell {
  width: number;
  eaves: number;
  ridge: number;
  wall: string;
  roof: string;
  boarded?: boolean;
}

function walls(random: Random, outline: Path, { width, eaves, ridge, wall, boarded }: Shell, shadow: Path): Art {
  const boards = repeat(
    ridge / 22,
    (i) =>
      fill(box(-width, -i * 22 - 22, 2 * width, 22), lighter(wall, random.between(0, 0.14))) +
      line(`M${-width},${-i * 22}h${2 * width}`, darker(wall, 0.22), 2.5),
  );
  const bricks = repeat((width * eaves) / 11000, () => {
    const [x, y] = [random.spread(width / 2), -random.between(60, eaves)];
    return fill(
      slab(random, x, y, 24, 10, 4) + slab(random, x + 27, y, 19, 10, 4) + slab(random, x + 12, y + 13, 24, 10, 4),
      darker(wall, 0.08),
    );
  });
  return form(
    outline,
    wall,
    0,
    boarded ? boards : bricks,
    stones(random, -width / 2, -42, width, 42, 21),
    fill(box(-width / 2 - 20, -ridge, 36, ridge), C.dusk, 0.1),
    line(shadow, C.dusk, 56, 0.16),
  );
}

function tiles(random: Random, { width, eaves, ridge, roof }: Shell): Art {
  return repeat((ridge - eaves) / 22 + 1, (row) =>
    repeat(width / 30 + 4, (column) => {
      const tile = `M${-width / 2 - 60 + column * 30 + (row % 2) * 15},${-eaves - 26 - row * 22}h30v20q0,12 -15,12t-15,-12Z`;
      return (
        fill(tile, blend(roof, random.pick([C.sunlight, C.sunlight, C.dusk]), random.pick([0, 0.06, 0.13]))) +
        line(tile, darker(roof, 0.28), 1.8)
      );
    }),
  );
}

/** With its ridge along the street. */
export function tiled(random: Random, shell: Shell): Art {
  const { width, eaves, ridge, roof } = shell;
  const half = width / 2;
  const slope = `M${-half - 30},${-eaves}Q${-half + 8},${-eaves - 40} ${-half + 26},${-ridge}H${half - 26}Q${half - 8},${-eaves - 40} ${half + 30},${-eaves}Q0,${-eaves + 12} ${-half - 30},${-eaves}Z`;
  return all(
    walls(random, `M${-half},0l-5,${-eaves}h${width + 10}l-5,${eaves}Z`, shell, `M${-half},${-eaves}h${width}`),
    form(slope, roof, 0, tiles(random, shell)),
    rod(`M${-half - 30},${-eaves}Q0,${-eaves + 12} ${half + 30},${-eaves}`, darker(roof, 0.2), 6),
    rod(`M${-half + 22},${4 - ridge}H${half - 22}`, lighter(roof, 0.2), 9),
  );
}

export function thatched(random: Random, shell: Shell): Art {
  const { width, eaves, ridge, roof } = shell;
  const half = width / 2;
  const thatch = `M${-half - 36},${-eaves}Q${-half - 20},${-ridge + 30} ${-half + 60},${-ridge}Q0,${-ridge + 14} ${half - 60},${-ridge}Q${half + 20},${-ridge + 30} ${half + 36},${-eaves}q0,14 -30,14H${-half - 6}q-30,0 -30,-14Z`;
  const straws = repeat(190, () => {
    const x = random.spread(half + 20);
    return line(
      `M${x},${-random.between(eaves + 6, ridge)}l${x / 30},${random.between(12, 24)}`,
      random.pick([C.strawShade, C.strawSun]),
      2.2,
      0.8,
    );
  });
  const cap = `M${-half},${-ridge - 10}v44${repeat(width / 40, () => "q20,26 40,0")}v-44Z`;
  const timbers = `M${-half + 6},-46V${-eaves}M${half - 6},-46V${-eaves}M${-half + 6},${-eaves + 80}l50,-60M${half - 6},${-eaves + 80}l-50,-60`;
  return all(
    walls(random, box(-half, -eaves, width, eaves), shell, `M${-half},${-eaves + 12}h${width}`),
    rod(timbers, C.bark, 11),
    form(
      thatch,
      roof,
      16,
      straws,
      form(
        cap,
        C.strawShade,
        0,
        line(
          repeat(width / 20, (i) => `M${-half + i * 20},${-ridge + 14}l20,16m0,-16l-20,16`),
          C.strawSun,
          2,
        ),
      ),
    ),
  );
}

/** With its gable to the street. */
export function gabled(random: Random, shell: Shell): Art {
  const { width, eaves, ridge, roof } = shell;
  const half = width / 2;
  const verge = `M${-half - 26},${-eaves + 14}Q${-half * 0.4},${-eaves - (ridge - eaves) * 0.42} 0,${-ridge}Q${half * 0.4},${-eaves - (ridge - eaves) * 0.42} ${half + 26},${-eaves + 14}`;
  const outline = `M${-half},0l-5,${-eaves}L0,${-ridge + 20}L${half + 5},${-eaves}l-5,${eaves}Z`;
  const under = `${verge}V10H${-half - 26}Z`;
  return all(
    within(under, walls(random, outline, shell, verge)),
    place(0, 8, rod(verge, C.white, 12)),
    place(0, -8, `${rod(verge, roof, 22)}<g stroke-dasharray="1 24">${line(verge, darker(roof, 0.25), 9)}</g>`),
  );
}
