import sharp from "sharp";
import type { Art } from "../flat/brush.ts";
import type { Pair } from "../maths.ts";
import { encodeIndexedPng, render } from "./picture.ts";

const SIZE = 512;
const PADDING = 2;
/** Holds any figure. */
const FRAME = [-160, -300, 320, 340] as const;

export interface Region {
  name: string;
  x: number;
  y: number;
  width: number;
  height: number;
  /** Where its middle was in the drawing. */
  centre: Pair;
}

export interface Atlas {
  png: Buffer;
  width: number;
  height: number;
  regions: Region[];
}

async function cut(name: string, art: Art): Promise<Region & { input: Buffer }> {
  const whole = await render({ art, frame: FRAME }).png().toBuffer();
  const { data, info } = await sharp(whole)
    .trim({ background: "#0000", threshold: 0, lineArt: true })
    .toBuffer({ resolveWithObject: true });
  // A clear border, so that the edge of a turned quad does not cut through the outline.
  const input = await sharp(data).extend({ top: 1, bottom: 1, left: 1, right: 1, background: "#0000" }).toBuffer();
  const centre: Pair = [
    FRAME[0] - (info.trimOffsetLeft ?? 0) + info.width / 2,
    FRAME[1] - (info.trimOffsetTop ?? 0) + info.height / 2,
  ];
  return { name, x: 0, y: 0, width: info.width + 2, height: info.height + 2, centre, input };
}

/** Trims each drawing and packs them on shelves, the tallest first. */
export async function packAtlas(drawings: [name: string, art: Art][]): Promise<Atlas> {
  const regions = await Promise.all(drawings.map(([name, art]) => cut(name, art)));
  regions.sort((a, b) => b.height - a.height);
  let [x, y, bottom] = [PADDING, PADDING, 0];
  for (const region of regions) {
    if (x + region.width + PADDING > SIZE) [x, y] = [PADDING, bottom];
    Object.assign(region, { x, y });
    x += region.width + PADDING;
    bottom = Math.max(bottom, y + region.height + PADDING);
  }
  if (bottom > SIZE) throw new Error(`The parts do not fit in ${SIZE} × ${SIZE} pixels`);
  const height = 2 ** Math.ceil(Math.log2(bottom));
  const sheet = sharp({ create: { width: SIZE, height, channels: 4, background: "#0000" } });
  sheet.composite(regions.map(({ input, x: left, y: top }) => ({ input, left, top })));
  return { png: await encodeIndexedPng(sheet), width: SIZE, height, regions };
}
