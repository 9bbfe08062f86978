import { type Art, all, fill, line, lit, place, repeat, wash, within } from "../flat/brush.ts";
import { blend, C, hazy } from "../flat/colours.ts";
import { box, oval } from "../flat/paths.ts";
import type { Picture } from "../output/picture.ts";
import { Random } from "../random.ts";
import { dinghy, farShip, smack } from "./boats.ts";

export function clouds(): Picture {
  const random = new Random(41);
  const cloud = (x: number, y: number, width: number): Art => {
    const puffs = repeat(7, (i) => {
      const radius = width * (0.07 + 0.13 * Math.sin(((i + 0.3) / 6.6) * Math.PI) ** 2 * random.between(0.65, 1.1));
      return oval(x + (i - 3) * width * 0.14, y - radius * 0.45, radius * 1.15, radius);
    });
    return within(
      box(x - width, y - width, 2 * width, width),
      lit(puffs, C.white, blend(C.white, C.snowShade, 0.36), width * 0.04),
    );
  };
  const birds = repeat(5, (i) =>
    place(
      1000 + i * 46,
      130 + random.spread(40),
      line("M-14,0q8,-9 14,2q6,-11 14,-2", C.white, 3),
      random.between(0.7, 1.2),
    ),
  );
  const art = all(
    cloud(330, 330, 520),
    cloud(800, 130, 240),
    cloud(1350, 290, 420),
    cloud(1800, 440, 280),
    cloud(2200, 190, 480),
    cloud(2620, 400, 260),
    cloud(880, 470, 200),
    birds,
  );
  return { art, frame: [0, 0, 2800, 480], scale: 0.7 };
}

/** The horizon is at 0. */
export function isles(): Picture {
  const random = new Random(42);
  const isle = (x: number, width: number, height: number, haze: number): Art => {
    const land = `M${x - width},2C${x - width * 0.6},${-height * 0.2} ${x - width * 0.55},${-height} ${x - width * 0.2},${-height}S${x + width * 0.1},${-height * 0.55} ${x + width * 0.35},${-height * 0.6}S${x + width * 0.7},${-height * 0.1} ${x + width},2Z`;
    return (
      fill(land, hazy(C.leaf, haze)) +
      within(
        land,
        fill(oval(x - width * 0.75, 0, width * 0.5, height * 1.3), hazy(C.teal, haze), 0.6),
        fill(box(x - width, -6, 2 * width, 9), hazy(C.strawSun, haze * 0.7)),
      )
    );
  };
  const glints = repeat(150, () => {
    const y = 10 + 340 * random.next() ** 1.5;
    return line(
      `M${random.between(10, 2480)},${y}h${12 + y * random.between(0.08, 0.3)}`,
      C.white,
      1.6 + y / 130,
      random.pick([0.25, 0.5]),
    );
  });
  const art = all(
    isle(480, 420, 170, 0.8),
    isle(1500, 330, 130, 0.82),
    isle(2130, 300, 150, 0.8),
    wash(box(0, 0, 2600, 370), hazy(C.sea, 0.5), C.sea),
    fill(box(0, 366, 2600, 20), C.sea),
    glints,
    place(0, 6, isle(820, 240, 80, 0.58) + isle(1760, 190, 74, 0.6) + isle(2400, 110, 40, 0.6)),
    place(1130, 26, farShip(C.white, 0.4), 0.8),
    place(1990, 16, farShip(C.navy, 0.4), 0.6),
    place(180, 30, farShip(C.white, 0.4), 0.7),
  );
  return { art, frame: [0, -180, 2600, 560], scale: 0.78 };
}

/** Boats at their moorings. The nearest float at 0. */
export function moorings(): Picture {
  const art = all(
    place(260, -70, smack(C.cornflower, C.cream), 0.62),
    place(1010, -76, smack(C.teal, C.goldSun), 0.6),
    place(1560, -60, dinghy(C.gold), 0.7),
    place(1930, 0, smack(C.coral, C.terracotta), 1.05),
    place(1330, -10, dinghy(C.cornflower)),
  );
  return { art, frame: [0, -450, 2240, 470], scale: 0.9 };
}
