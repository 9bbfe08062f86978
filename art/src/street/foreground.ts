import { type Art, all, form, line, place, repeat, rod } from "../flat/brush.ts";
import { C, darker } from "../flat/colours.ts";
import { box, oval } from "../flat/paths.ts";
import type { Picture } from "../output/picture.ts";
import { dinghy } from "./boats.ts";
import { gull } from "./wares.ts";

const ripple = (x: number, half: number): Art => line(`M${x - half},0q${half},14 ${2 * half},0`, C.white, 4, 0.85);

function post(x: number, height: number): Art {
  const wood = darker(C.bark, 0.2);
  return (
    form(box(x - 19, -height, 38, height + 4, 8), wood, 9) +
    form(oval(x, 6 - height, 18, 6), C.leather, 0) +
    repeat(3, (i) => rod(`M${x - 19},${28 - height + i * 8}q19,7 38,0`, C.biscuit, 4)) +
    ripple(x, 30)
  );
}

/** Afloat before the quay, and too low to hide anybody. */
export function foreground(): Picture {
  const buoy = form(
    "M-24,2q0,-30 18,-40v-16h12v16q18,10 18,40q-24,8 -48,0Z",
    C.coral,
    5,
    line("M-30,-18h60", C.white, 10),
  );
  const art = all(
    post(200, 110),
    post(244, 76),
    place(200, -106, gull(), 1.2),
    place(960, 0, buoy, 1, 8),
    ripple(960, 36),
    place(1650, 0, dinghy(C.gold), 1.35),
  );
  return { art, frame: [0, -170, 2400, 190], scale: 0.85 };
}
