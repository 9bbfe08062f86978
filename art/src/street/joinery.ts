import { type Art, all, fill, form, line, place, repeat, rod } from "../flat/brush.ts";
import { C, darker, lighter } from "../flat/colours.ts";
import { arch, box, oval, type Path } from "../flat/paths.ts";
import type { Random } from "../random.ts";
import { bush } from "./greenery.ts";

/** Centred on the origin. */
function glass(path: Path, bars: Path, inside: Art = ""): Art {
  return (
    rod(path, C.white, 9) +
    form(
      path,
      C.glass,
      0,
      inside,
      line("M-50,36L40,-54", C.haze, 15, 0.35),
      line("M-40,52L50,-38", C.haze, 5, 0.35),
      line(bars, C.white, 4),
    )
  );
}

/** The middle of a window is at its place. Shutters come with a box of flowers. */
export function casement(random: Random, x: number, y: number, shutters?: string): Art {
  const curtains = fill("M-28,-36h24q-2,30 -24,44ZM28,-36h-24q2,30 24,44Z", C.cream, 0.85);
  const pane = glass(box(-27, -35, 54, 70, 4), "M0,-40v80M-30,-4h60", curtains);
  if (!shutters) return place(x, y, pane + form(box(-38, 37, 76, 9, 3), C.stoneSun, 3));
  const shutter = (left: number): Art =>
    form(
      box(left, -38, 23, 76, 3),
      shutters,
      3,
      repeat(7, (i) => line(`M${left + 5},${-28 + i * 9}h13`, darker(shutters, 0.3), 2)),
    );
  return place(
    x,
    y,
    pane + shutter(-58) + shutter(35) + bush(random, 0, 34, 32, 8) + form(box(-40, 42, 80, 16, 3), C.bark, 3),
  );
}

export function porthole(x: number, y: number): Art {
  return place(x, y, glass(oval(0, 0, 23), "M0,-30v60M-30,0h60"));
}

export function shopWindow(x: number, width: number, goods: Art): Art {
  const bars = `M${-width / 6},-60v120M${width / 6},-60v120`;
  const room = fill(box(-width / 2, -55, width, 110), C.goldSun) + line(`M${-width / 2},8h${width}`, C.bark, 5) + goods;
  return place(
    x,
    -120,
    glass(box(-width / 2, -55, width, 110, 4), bars, room) +
      form(box(-width / 2 - 12, 57, width + 24, 10, 3), C.stoneSun, 3),
  );
}

export function door(x: number, colour: string, width = 88): Art {
  const planks = repeat(width / 18, (i) => `M${-width / 2 + i * 18},0v-200`);
  return place(
    x,
    0,
    all(
      form(
        arch(0, 0, width + 22, 196),
        C.stoneSun,
        0,
        line(`${repeat(5, (i) => `M-200,${-28 - i * 29}h400`)}M0,-200v20M-36,-190l14,22M36,-190l-14,22`, C.stone, 2),
      ),
      form(
        arch(0, 0, width, 185),
        colour,
        0,
        line(planks, darker(colour, 0.2), 2),
        line(arch(-3, 10, width + 6, 192), C.dusk, 12, 0.2),
      ),
      line(`M${-width / 2},-40h26M${-width / 2},-112h26`, C.soot, 4),
      form(oval(0, -140, 14), C.goldSun, 0, line("M0,-160v40M-20,-140h40", colour, 3)),
      form(oval(width / 2 - 14, -80, 4.5), C.gold, 2),
      form(box(-width / 2 - 16, -9, width + 32, 10, 3), C.stoneSun, 3),
    ),
  );
}

export function awning(x: number, y: number, width: number, colour: string): Art {
  const count = 2 * Math.round(width / 64) + 1;
  const [top, hem] = [(width - 40) / count, width / count];
  const stripes = repeat(count, (i) => {
    const cloth = i % 2 ? C.white : colour;
    const left = -width / 2 + i * hem;
    return (
      form(`M${-width / 2 + 20 + i * top},0h${top}L${left + hem},44h${-hem}Z`, lighter(cloth, 0.12), 0) +
      form(`M${left},44h${hem}v8a${hem / 2},13 0 0 1 ${-hem},0Z`, darker(cloth, 0.08), 0)
    );
  });
  return place(x, y, stripes);
}

/** Hangs from a bracket that reaches right from a wall. */
export function sign(x: number, y: number, colour: string, emblem: Art): Art {
  return place(
    x,
    y,
    all(
      line("M0,0h88M0,-26q30,0 40,26M30,0v18M66,0v18M88,0q10,-8 0,-12", C.soot, 3.5),
      form(oval(48, 44, 35, 33), C.gold, 0),
      form(oval(48, 44, 29, 27), colour, 3),
      place(48, 44, emblem),
    ),
  );
}

/** Everything that can be stood on has this same pale plank, so that players learn to look for it. */
export function plank(x: number, top: number, width: number): Art {
  return form(
    box(x - width / 2, top, width, 14, 4),
    lighter(C.leather, 0.45),
    4,
    line(
      repeat(width / 46, (i) => `M${x - width / 2 + i * 46},${top}v14`),
      C.leatherDark,
      1.8,
    ),
  );
}
