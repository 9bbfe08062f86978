import { type Art, all, fill, form, line, within } from "../flat/brush.ts";
import { blend, C, darker } from "../flat/colours.ts";
import { oval } from "../flat/paths.ts";

export interface Face {
  skin: string;
  blush: string;
  brows: string;
  lashes?: boolean;
}

const SKULL =
  "M-44,-186C-44,-214 -22,-224 4,-224C34,-224 51,-210 51,-184C56,-158 40,-139 10,-139C-22,-139 -44,-154 -44,-186Z";
const SMILE = "M11,-158q9,2 18,-1q-1,11 -9,11q-8,0 -9,-10Z";
const EYES = [1, 34];

export function face({ skin, blush, brows }: Face): Art {
  return all(
    form(SKULL, skin, 4, fill(oval(-11, -161, 9, 6) + oval(45, -162, 7, 5.5), blush, 0.7)),
    line("M-6,-192q6,-4 12,-1M30,-193q6,-3 11,1", brows, 2.6),
    fill(oval(21, -167, 4.6, 3.4), blend(skin, blush, 0.85)),
    fill(SMILE, C.mouth),
    within(SMILE, fill(oval(19, -149, 6, 4), C.pink), fill("M10,-160h20v3q-10,3 -20,1Z", C.white)),
  );
}

/** Goes over the hair at the temple. */
export function ear({ skin }: Face): Art {
  return form(oval(-36, -169, 8, 10), skin, 2, line("M-34,-173q-6,2 -1,8", darker(skin, 0.3), 1.8));
}

export function openEyes({ lashes }: Face): Art {
  const eyes = EYES.map((x) => fill(oval(x, -176, 5.6, 8.2), C.ink) + fill(oval(x + 1.8, -179.5, 2.2, 2.6), C.white));
  return all(...eyes, lashes ? line("M-3,-181l-5,-3M38,-181l5,-3", C.ink, 2.2) : "");
}

export function shutEyes(): Art {
  return all(...EYES.map((x) => line(`M${x - 6},-173q6,-8 12,0`, C.ink, 3)));
}
