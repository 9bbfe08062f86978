import { fill, form, line } from "../flat/brush.ts";
import { C } from "../flat/colours.ts";
import { leaf } from "../flat/paths.ts";
import { TAU, times } from "../maths.ts";
import type { Bone, Pose, Puppet, Slot } from "./puppet.ts";

const LINKS = 3;
const LINK = 26;
const FOOT = -LINKS * LINK;
const link = (index: number): string => (index < 0 ? "sail" : `tail_${index}`);

function flutter(phase: number): Pose {
  const tail = times(LINKS, (index) => [link(index), 14 + 18 * Math.sin(TAU * (phase - 0.2 * index - 0.2))]);
  return { turn: { sail: 16 + 7 * Math.sin(TAU * phase), ...Object.fromEntries(tail) } };
}

export function kite(): Puppet {
  const sail = form(
    `M0,-196L44,-154L0,${FOOT}L-44,-154Z`,
    C.coral,
    0,
    fill("M0,-154h50v-50h-50ZM0,-154h-50v90h50Z", C.goldSun),
    line("M0,-196v120M-44,-154h88", C.leatherDark, 2.5),
  );
  const bows = [C.lagoon, C.white, C.coral].map((colour, index): Slot => {
    const y = FOOT + (index + 1) * LINK - 6;
    const bow = form(leaf(0, y, 15, 90, 0.6) + leaf(0, y, 15, -90, 0.6), colour, 0);
    return [link(index), link(index), line(`M0,${y + 6}v${-LINK}`, C.barkShade, 2.4) + bow];
  });
  return {
    bones: [
      { name: "root", at: [0, 0] },
      { name: "sail", parent: "root", at: [0, -140] },
      ...times(LINKS, (index): Bone => ({ name: link(index), parent: link(index - 1), at: [0, FOOT + index * LINK] })),
    ],
    slots: [...bows, ["sail", "sail", sail]],
    motions: [{ name: "idle", frames: 48, step: 4, loops: true, pose: flutter }],
  };
}
