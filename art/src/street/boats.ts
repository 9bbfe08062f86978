import { type Art, all, fill, form, line, place, repeat, rod } from "../flat/brush.ts";
import { C, darker, hazy } from "../flat/colours.ts";
import { box, oval } from "../flat/paths.ts";

/** Boats are drawn from the middle of their waterline. */
function hull(colour: string): Art {
  return all(
    fill(oval(0, 4, 160, 10), C.seaDeep, 0.45),
    form(
      "M-150,-62Q0,-36 172,-78Q160,-24 122,0H-126Q-148,-24 -150,-62Z",
      colour,
      0,
      line("M-150,-56Q0,-30 172,-72", C.white, 13),
      line("M-150,-30Q0,-10 172,-44", darker(colour), 2),
      fill(box(-160, -10, 330, 10), darker(colour, 0.35)),
    ),
    line("M-150,2h70m30,1h110m24,-1h64", C.white, 3.5, 0.8),
  );
}

export function smack(colour: string, canvas: string): Art {
  return all(
    line("M20,-390L220,-92M20,-390L-146,-62", C.barkShade, 1.6),
    form(
      "M12,-330L-96,-372Q-112,-230 -150,-104L12,-92Z",
      canvas,
      9,
      line("M-26,-346q-6,130 -18,250M-62,-360q-12,130 -36,260", darker(canvas, 0.15), 2),
    ),
    form("M34,-352Q140,-230 200,-100Q110,-84 44,-98Q60,-220 34,-352Z", C.cream, 8),
    rod("M20,-40v-370M20,-90L-158,-102M20,-328L-102,-376M150,-72l76,-20", C.leather, 6),
    form("M24,-410q26,-2 52,10q-26,2 -52,12Z", C.coral, 0),
    hull(colour),
  );
}

export const dinghy = (colour: string): Art => place(0, 0, rod("M-30,-40l-90,-66", C.biscuit, 8) + hull(colour), 0.62);

/** Without outlines, for the distance. */
export function farShip(canvas: string, haze: number): Art {
  const mast = (x: number, height: number): Art =>
    line(`M${x},-10v${-height}`, hazy(C.barkShade, haze), 2) +
    fill(`M${x},${-height - 10}l14,3l-14,4Z`, hazy(C.coral, haze)) +
    repeat(2, (i) =>
      fill(
        `M${x - 17 + i * 4},${-24 - i * height * 0.46}q6,${-height * 0.2} 0,${-height * 0.4}h${32 - i * 8}q12,${height * 0.2} 2,${height * 0.4}Z`,
        hazy(canvas, haze * 0.6),
      ),
    );
  return (
    mast(-24, 70) +
    mast(16, 88) +
    fill("M36,-80L74,-26L42,-26Z", hazy(canvas, haze)) +
    fill("M-58,-28h22l4,10h70l34,-8l-24,26h-96Z", hazy(C.barkShade, haze)) +
    line("M-70,1h130", C.white, 2, 0.6)
  );
}
