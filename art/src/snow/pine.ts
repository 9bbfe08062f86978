import type { Model } from "../model.ts";
import { pine } from "../props/trees.ts";
import { normalOf, Shape } from "../shape/shape.ts";
import { frosted } from "./frost.ts";

/** Snow is a shorter, fatter copy of a tier's top, which leaves a green hem showing. */
function laden(tier: Shape, height: number): Shape {
  const top = tier.keep((face) => normalOf(face).y > 0);
  const snow = top
    .scale([0.92, 0.82, 0.92])
    .move([0, height * 0.2, 0])
    .smooth();
  return Shape.join(tier, frosted(snow));
}

export function snowyPine(): Model {
  return pine(laden);
}
