import { times } from "../../maths.ts";
import type { Model } from "../../model.ts";
import { palette } from "../../palette.ts";
import { Random } from "../../random.ts";
import { Shape } from "../../shape/shape.ts";
import { dimmed, spar } from "../forms.ts";
import { shack } from "../scenery/buildings.ts";
import { goods, lamp, pier, QUAY_LEVEL, skiff } from "../scenery/harbour.ts";
import { bulk } from "../scenery/scenery.ts";
import { streamer } from "../streamer.ts";

const { bark, barkShade, coral, cornflower, cream, lamplight } = palette;
const SIDE = 15;

/** A shipwright's workshop on piles, whose crane holds a boat. Its origin is at sea level. */
export function shipyard(): Model {
  const [stage, hut, light] = [pier(SIDE, SIDE, new Random(5)), shack(cream, cornflower), lamp()];
  const onStage = (shape: Shape, x: number, z: number): Shape => shape.move([x, QUAY_LEVEL, z]);
  const atCorners = (shape: Shape): Shape => Shape.join(onStage(shape, 6.6, 6.6), onStage(shape, 6.6, -6.6));
  const crane = Shape.join(
    spar([0, 0, 0], [0, 15, 0], 0.35, bark, 5, 0.18),
    spar([0, 4, 0], [6.5, 10, 0], 0.22, bark, 4),
    spar([0, 12, 0], [6.5, 10, 0], 0.06, barkShade, 3),
    ...times(2, (end) => spar([6.5, 10, 0], [6.5, 4.6, end ? 2 : -2], 0.06, barkShade, 3)),
    skiff(coral).shape.move([6.5, 3.8, 0]),
    streamer(5.5, 2.2, cornflower).move([0, 15, 0]),
  );
  const glass = Shape.join(
    atCorners(light.glow ?? new Shape([])).withMirror(),
    onStage(hut.glow ?? new Shape([]), -2, -2.5),
  );
  return {
    shape: Shape.join(
      stage.shape.move([0, 0, -SIDE / 2]),
      onStage(hut.shape, -2, -2.5),
      onStage(crane, 4.5, 1),
      onStage(goods().shape, -3.5, 4.5),
      atCorners(light.shape).withMirror(),
    ),
    glows: [{ name: "Glow", shape: glass.paint(() => lamplight), light: dimmed(lamplight, 0.9) }],
    colliders: [
      { name: "stage", shape: bulk([SIDE, QUAY_LEVEL, SIDE]) },
      { name: "hut", shape: onStage(bulk([7, 3.4, 6]), -2, -2.5) },
    ],
    flat: true,
  };
}
