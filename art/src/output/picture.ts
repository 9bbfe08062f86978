import sharp, { type Sharp } from "sharp";
import type { Art } from "../flat/brush.ts";

/** A view of some art, in its own units, with Y down. */
export interface Picture {
  art: Art;
  frame: readonly [left: number, top: number, width: number, height: number];
  /** Pixels to a unit. */
  scale?: number;
}

export function render({ art, frame, scale = 1 }: Picture): Sharp {
  const size = `width="${Math.round(frame[2] * scale)}" height="${Math.round(frame[3] * scale)}"`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" ${size} viewBox="${frame.join(" ")}">${art}</svg>`;
  return sharp(Buffer.from(svg));
}

/** Flat colours survive a palette, which makes the file a third of the size. */
export function encodeIndexedPng(image: Sharp): Promise<Buffer> {
  return image.png({ palette: true, dither: 0, effort: 10, compressionLevel: 9 }).toBuffer();
}
