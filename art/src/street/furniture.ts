import { type Art, all, fill, form, line, place, repeat, rod } from "../flat/brush.ts";
import { C, darker } from "../flat/colours.ts";
import { arch, box, leaf, oval } from "../flat/paths.ts";
import { cyclic, type Pair } from "../maths.ts";
import type { Random } from "../random.ts";
import { ivy } from "./greenery.ts";
import { awning } from "./joinery.ts";
import { STONE, stones } from "./masonry.ts";
import { fish } from "./wares.ts";

function lantern(): Art {
  return all(
    form(
      "M-11,0l-8,-38h38l-8,38Z",
      C.goldSun,
      0,
      fill(oval(0, -16, 7, 11), C.white),
      line("M-7,-38l3,38M7,-38l-3,38", C.needleShade, 1.6),
    ),
    form(`M-25,-38Q-8,-46 0,-60Q8,-46 25,-38Z${oval(0, -62, 4)}${box(-14, -2, 28, 6, 2)}`, C.needleShade, 2),
  );
}

export function lamp(): Art {
  return (
    form("M-15,0q1,-14 7,-18v-44l4,-6v-180h8v180l4,6v44q6,4 7,18Z", C.needleShade, 0) +
    rod("M-22,-228h44M-9,-64h18", C.needleShade, 4) +
    place(0, -250, lantern())
  );
}

export function bench(): Art {
  return (
    rod("M-58,0v-88M58,0v-88", C.soot, 5) +
    repeat(2, (i) => form(box(-72, -86 + i * 18, 144, 12, 4), C.teal, 3)) +
    form(box(-78, -44, 156, 11, 4), C.lagoon, 3)
  );
}

export function bollard(): Art {
  return (
    form("M-17,0q6,-20 3,-34q-12,-16 14,-17t14,17q-3,14 3,34Z", C.navy, 5) +
    rod("M-15,-12q15,5 30,0M-14,-20q14,5 28,0", C.biscuit, 4)
  );
}

/** Things hung along a sagging line. */
function strung([ax, ay]: Pair, [bx, by]: Pair, count: number, thing: (index: number) => Art): Art {
  const sag = (bx - ax) * 0.11;
  const things = repeat(count, (i) => {
    const t = (i + 0.7) / (count + 0.4);
    const slope = (by - ay + 4 * sag * (1 - 2 * t)) / (bx - ax);
    return place(ax + (bx - ax) * t, ay + (by - ay) * t + 4 * sag * t * (1 - t), thing(i), 1, Math.atan(slope) * 50);
  });
  return line(`M${ax},${ay}Q${(ax + bx) / 2},${(ay + by) / 2 + 2 * sag} ${bx},${by}`, C.barkShade, 2.2) + things;
}

export function bunting(from: Pair, to: Pair): Art {
  return strung(from, to, Math.round((to[0] - from[0]) / 40), (i) =>
    form("M-13,0h26l-13,30Z", cyclic([C.coral, C.goldSun, C.lagoon, C.white, C.cornflower], i), 0),
  );
}

export function washing(from: Pair, to: Pair): Art {
  const shirt = form(
    "M-16,0h32l18,14l-8,11l-9,-6v34h-34v-34l-9,6l-8,-11Z",
    C.white,
    3,
    repeat(4, (i) => line(`M-40,${12 + i * 11}h80`, C.cornflower, 4)),
  );
  const sock = form("M-6,0h12v24q14,4 10,12q-22,2 -22,-8Z", C.coral, 2);
  const bloomers = form("M-18,0h36l7,46h-20l-5,-26l-5,26h-20Z", C.goldSun, 3);
  return strung(from, to, 5, (i) => cyclic([sock, shirt, bloomers, shirt, sock], i));
}

export function fishStall(): Art {
  const catches = [C.haze, C.pink, C.lagoon];
  const tray = (index: number): Art =>
    repeat(4, (i) => place(-26 + i * 17, -22, fish(cyclic(catches, index)), 0.85, 68)) +
    form(box(-40, -16, 80, 18, 2), C.biscuit, 3);
  return all(
    rod("M-135,0v-230M135,0v-230", C.leather, 9),
    repeat(
      4,
      (i) =>
        line(`M${-90 + i * 30},-200v34`, C.barkShade, 1.6) +
        place(-90 + i * 30, -152, fish(i % 2 ? C.gold : C.haze), 0.8, -90),
    ),
    rod("M-135,-186h270", C.leather, 5),
    line("M85,-186v16l-20,34h40l-20,-34", C.soot, 1.8),
    form("M62,-136h46q-4,12 -23,12t-23,-12Z", C.gold, 2),
    repeat(3, (i) => place(-86 + i * 86, -80, tray(i))),
    form(
      box(-138, -72, 276, 72),
      C.teal,
      0,
      line(
        repeat(12, (i) => `M${-138 + i * 23},-72v72`),
        darker(C.teal),
        2,
      ),
    ),
    form(box(-148, -80, 296, 12, 4), C.cream, 3),
    form(box(-52, -58, 104, 46, 8), C.cream, 3),
    place(0, -35, fish(C.cornflower), 1.4),
    awning(0, -258, 330, C.cornflower),
  );
}

export function signpost(): Art {
  return all(
    rod("M0,0v-170", C.bark, 10),
    form("M32,-164h-76l-18,17l18,17h76Z", C.biscuit, 3),
    fill(leaf(12, -147, 46, -90), C.leaf),
    form("M-32,-122h76l18,17l-18,17h-76Z", C.biscuit, 3),
    place(8, -105, fish(C.cornflower), 0.85, 180),
  );
}

/** The way to the meadow, which shows through it. */
export function gateway(random: Random): Art {
  const opening = arch(0, 0, 170, 250);
  const ring = repeat(9, (i) =>
    place(0, -165, form("M-15,-85l-6,-36h42l-6,36Z", i % 2 ? STONE : C.stoneSun, 3), 1, -80 + i * 20),
  );
  const view = all(
    fill(oval(-50, -40, 170, 110), C.groundDryGrass),
    fill(oval(70, 0, 190, 110), C.groundGrass),
    fill("M-60,0Q30,-40 0,-70Q-10,-90 30,-108Q10,-88 30,-70Q70,-40 60,0Z", C.biscuit),
  );
  const pier = (x: number): Art => form(box(x, -166, 44, 166), STONE, 0, stones(random, x, -166, 44, 166, 28));
  return (
    form(opening, C.haze, 0, view) +
    pier(-128) +
    pier(84) +
    ring +
    ivy(random, -116, 240, C.pink) +
    ivy(random, 122, 110)
  );
}
