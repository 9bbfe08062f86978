import { Color, Vector3 } from "three";
import { ease } from "../maths.ts";
import type { Model } from "../model.ts";
import { mix } from "../palette.ts";
import { Shape } from "../shape/shape.ts";
import { encodeRgbaPng } from "./png.ts";
import { type Pixel, rasterise } from "./raster.ts";

const PIXELS = 128;
/** The same for everyone, so that faces line up in a row of portraits. */
const FRAME = { metres: 0.94, height: 1.33, yaw: 26, pitch: 4 } as const;

const SUN = new Vector3(-0.3, 0.55, 0.8).normalize();
const SHADOW_LIGHT = new Color(0.46, 0.42, 0.5);
const FULL_LIGHT = new Color(1.04, 1.02, 0.98);

function daylight(color: Color, normal: Vector3): Color {
  return mix(SHADOW_LIGHT, FULL_LIGHT, ease(normal.dot(SUN), -0.15, 1)).multiply(color);
}

/** Drops each colour's two lowest bits, which the eye does not miss and which are a third of the file. */
function packed({ color, coverage }: Pixel): number {
  return (color.getHex() & 0xfcfcfc) * 256 + Math.round(coverage * 255);
}

/** An avatar's head and shoulders at rest, in three-quarter view, on a transparent background. */
export function encodePortrait({ shape, tinted }: Model, tint: Color): Buffer {
  const parts = [shape, tinted?.paint(({ color }) => color.clone().multiply(tint))];
  const zoom = 1 / FRAME.metres;
  const framed = Shape.join(...parts.filter((part) => part !== undefined))
    .move([0, -FRAME.height, 0])
    .turn([0, FRAME.yaw, 0])
    .turn([FRAME.pitch, 0, 0])
    .scale([zoom, zoom, zoom]);
  const pixelAt = rasterise(framed, PIXELS, daylight);
  return encodeRgbaPng(PIXELS, (column, row) => packed(pixelAt(column, row)));
}
