import type { Color } from "three";
import type { Model } from "../model.ts";
import { palette } from "../palette.ts";
import { type Face, Shape } from "../shape/shape.ts";
import { fall, jump } from "./airborne.ts";
import { death } from "./death.ts";
import { gaits } from "./gaits.ts";
import { greeting, overarmThrow } from "./gestures.ts";
import { idle } from "./idle.ts";
import { sit } from "./sit.ts";
import { bones } from "./skeleton.ts";

const TINTS: readonly Color[] = [palette.tint, palette.tintShade];

const isTinted = ([{ color }]: Face): boolean => TINTS.includes(color);

/** Rigs a person. Faces are sorted into materials by colour, so that one garment can be part tinted and part not. */
export function avatar(...parts: Shape[]): Model {
  const whole = Shape.join(...parts);
  return {
    shape: whole.keep((face) => !isTinted(face)),
    tinted: whole.keep(isTinted),
    rig: { bones, clips: [idle, ...gaits, jump, fall, overarmThrow, greeting, death, sit] },
  };
}
