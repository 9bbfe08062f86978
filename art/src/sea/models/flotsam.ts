import { times } from "../../maths.ts";
import type { Model } from "../../model.ts";
import { palette } from "../../palette.ts";
import { around, bead, prop } from "../../shape/kit.ts";
import { Shape } from "../../shape/shape.ts";
import { lathe, slab, spar } from "../forms.ts";
import { streamer } from "../streamer.ts";

const { aqua, bark, biscuit, gold, iron, leather, shallows, snow, tar, wine } = palette;

/** A pirate's strongbox, adrift on a raft. */
export function strongbox(): Model {
  const logs = times(6, (index) =>
    slab([4.2, 0.6, 0.62], [index % 2 ? 0.15 : -0.15, -0.1, (index - 2.5) * 0.7], index % 2 ? bark : leather),
  );
  return prop(
    ...logs,
    slab([2.6, 2, 2], [0, 0.5, 0], wine),
    slab([2.7, 0.2, 2.1], [0, 1.8, 0], iron),
    slab([0.3, 2.08, 2.16], [0.85, 0.5, 0], gold).withMirror(),
    slab([0.55, 0.65, 2.24], [0, 1.4, 0], gold),
    spar([-1.7, 0.4, -1.4], [-1.7, 4.9, -1.4], 0.09, bark, 4),
    streamer(2.4, 1.1, gold).move([-1.7, 4.9, -1.4]),
  );
}

/** Sprung planks, and the water that spouts between them. */
export function leak(): Model {
  const puddle = lathe(9, [
    [0.8, 0.03, shallows],
    [0.35, 0.04, tar],
    [0, 0.05],
  ]);
  const spout = lathe(6, [
    [0.12, 0, aqua],
    [0.17, 0.7],
    [0.42, 1.1, snow],
    [0.2, 1.3],
    [0, 1.2],
  ]);
  const drops = Shape.join(bead(0.11, [0, 0.95, 0.58], snow, 4), bead(0.08, [0.2, 0.55, 0.68], shallows, 4));
  return prop(puddle, spout, around(5, drops), around(4, spar([0, 0, 0.5], [0, 0.35, 0.25], 0.12, biscuit, 3, 0)));
}
