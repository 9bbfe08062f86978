import { type Art, all, fill, line, lit, place, repeat, within } from "../flat/brush.ts";
import { blend, C, darker, hazy } from "../flat/colours.ts";
import { arch, box, oval } from "../flat/paths.ts";
import { ease } from "../maths.ts";
import type { Picture } from "../output/picture.ts";
import { Random } from "../random.ts";

const WIDTH = 2500;
const far = (colour: string): string => hazy(colour, 0.36);
const solid = (path: string, colour: string, depth: number): Art =>
  lit(path, far(colour), far(darker(colour, 0.16)), depth);

/** The hill's height above the water, which falls away to the point. */
const skyline = (x: number): number =>
  (250 + 60 * Math.sin(x / 210 + 1) + 110 * Math.exp(-(((x - 1150) / 260) ** 2))) * ease(x, 2250, 1250) +
  46 * ease(x, 2440, 2330);

function house(random: Random): Art {
  const [half, height] = [random.between(30, 46), random.between(44, 74)];
  const wall = random.pick([C.white, C.cream, C.cream, C.goldSun, C.pink, C.haze]);
  const roof = random.pick([C.terracotta, C.terracotta, C.coral, C.slate]);
  const top =
    random.next() < 0.5
      ? solid(`M${-half - 7},${-height}l14,-30h${2 * half - 14}l14,30Z`, roof, 4)
      : fill(`M${-half},${1 - height}L0,${-height - 32}L${half},${1 - height}Z`, far(wall)) +
        line(`M${-half - 3},${2 - height}L0,${-height - 33}L${half + 3},${2 - height}`, far(roof), 10);
  const windows = repeat(height > 60 ? 6 : 3, (i) =>
    box((((i % 3) - 1) * half) / 1.8 - 5, -height + 10 + Math.floor(i / 3) * 26, 10, 15, 2),
  );
  return (
    fill(box(half * 0.45, -height - 42, 10, 40), far(C.stoneShade)) +
    solid(box(-half, -height, 2 * half, height + 10), wall, 8) +
    top +
    fill(windows, far(C.glass))
  );
}

function tree(random: Random): Art {
  if (random.next() < 0.3) return solid("M0,-92l18,36h-8l17,30h-9l15,30h-66l15,-30h-9l17,-30h-8Z", C.needle, 7);
  return solid(
    oval(0, -36, 24) + oval(-20, -14, 21) + oval(20, -14, 22),
    random.pick([C.leaf, C.leaf, C.moss, C.gold]),
    9,
  );
}

function lighthouse(): Art {
  const tower = "M-34,0l13,-190h42l13,190Z";
  return all(
    fill(tower, far(C.white)),
    within(
      tower,
      fill("M-40,-30l80,-16v-36l-80,16ZM-40,-104l80,-16v-36l-80,16Z", far(C.coral)),
      fill(box(-40, -190, 26, 190), C.dusk, 0.1),
    ),
    fill(box(-15, -224, 30, 34), C.goldSun),
    line("M-15,-224v34M15,-224v34M0,-224v34M-28,-204h56M-28,-204v14M28,-204v14", far(C.navy), 2.5),
    fill(box(-31, -193, 62, 8, 3), far(C.navy)),
    solid("M-23,-222Q0,-262 23,-222Z", C.coral, 4),
    fill(arch(4, 0, 16, 26), far(C.navy)),
  );
}

function windmill(): Art {
  const sails = repeat(4, (i) =>
    place(0, -100, line("M0,0v-84", far(C.bark), 4) + fill(box(2, -84, 20, 62), far(C.white)), 1, 25 + i * 90),
  );
  return solid("M-32,20l12,-116h40l12,116Z", C.cream, 9) + solid("M-25,-94Q0,-140 25,-94Z", C.slate, 4) + sails;
}

/** The rest of the town, on a hill across the water. */
export function town(): Picture {
  const random = new Random(43);
  const hill = (share: number): string =>
    `M0,0${repeat(WIDTH / 20 - 2, (i) => `L${i * 20},${-skyline(i * 20) * share}`)}V0Z`;
  const terrace = (share: number, green: number): Art =>
    fill(hill(share), far(blend(C.groundGrass, C.groundDryGrass, green))) +
    repeat(24, (i) => {
      const x = 30 + i * 84 + random.spread(20);
      if (skyline(x) * (1 - share) < 22 && share < 1) return "";
      const built = x > 650 && share < 1 && random.next() < 0.72;
      if (!built && random.next() < 0.45) return "";
      return place(x, 14 - skyline(x) * share, built ? house(random) : tree(random), 0.95 - share * 0.3);
    });
  const rocks = repeat(WIDTH / 38 - 2, (i) =>
    solid(oval(i * 38 + 20, 0, random.between(24, 36), random.between(14, 30)), C.stone, 6),
  );
  const art = all(
    place(1170, -skyline(1170), windmill()),
    terrace(1, 0.8),
    terrace(0.72, 0.45),
    terrace(0.44, 0.15),
    terrace(0.17, 0),
    place(2290, -40, lighthouse()),
    place(2220, -36, house(random), 0.7),
    within(box(0, -60, WIDTH, 60), rocks),
    line(`M0,0H${WIDTH - 40}`, C.white, 4, 0.8),
  );
  return { art, frame: [0, -540, WIDTH, 545], scale: 0.8 };
}
