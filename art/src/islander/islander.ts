import type { Model } from "../model.ts";
import { Shape } from "../shape/shape.ts";
import { fall, jump } from "./airborne.ts";
import { body, tunic } from "./body.ts";
import { cheer } from "./cheer.ts";
import { death } from "./death.ts";
import { gaits } from "./gaits.ts";
import { backpack, scarf } from "./gear.ts";
import { greeting, overarmThrow } from "./gestures.ts";
import { cap, head } from "./head.ts";
import { idle } from "./idle.ts";
import { bones } from "./skeleton.ts";

export function islander(): Model {
  return {
    shape: Shape.join(head(), body(), scarf(), backpack()),
    tinted: Shape.join(cap(), tunic()),
    rig: { bones, clips: [idle, ...gaits, jump, fall, overarmThrow, greeting, death] },
  };
}

export function cheerAlone(): Model {
  return { rig: { bones, clips: [cheer] } };
}
