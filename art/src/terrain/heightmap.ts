import { createNoise2D } from "simplex-noise";
import { MathUtils } from "three";
import { encodeGreyPng } from "../output/png.ts";
import { Random } from "../random.ts";

const PIXELS = 129;
const WHITE = 65535;
/** Heights snap to this many grey levels (2 mm), which compresses better. */
const LEVEL_STEP = 8;

export type Noise = (x: number, z: number, wavelength: number) => number;

export function seededNoise(seed: number): Noise {
  const simplex = createNoise2D(new Random(seed).next);
  // The offset keeps the layers from all being zero at the origin.
  return (x, z, wavelength) => simplex(x / wavelength + wavelength, z / wavelength - 3.7);
}

/** A small map, `width` metres square about the origin, on which black is 0 m. */
export function heightmap(width: number, whiteHeight: number, heightAt: (x: number, z: number) => number): Uint8Array {
  const metres = (pixel: number): number => (pixel / (PIXELS - 1) - 0.5) * width;
  return encodeGreyPng(PIXELS, 16, (column, row) => {
    const level = (heightAt(metres(column), metres(row)) * WHITE) / whiteHeight;
    return MathUtils.clamp(Math.round(level / LEVEL_STEP) * LEVEL_STEP, 0, WHITE);
  });
}
