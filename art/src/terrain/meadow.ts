import { createNoise2D } from "simplex-noise";
import { MathUtils } from "three";
import { ease } from "../maths.ts";
import { encodeGreyPng } from "../output/png.ts";
import { Random } from "../random.ts";

const PIXELS = 513;
const WIDTH = 1000;
const WHITE = 65535;
const WHITE_HEIGHT = 60;
const CLEARING_HEIGHT = 12;
/** A little over 26 m, so that every cell that touches the clearing is flat too. */
const CLEARING_RADIUS = 29;
/** Heights snap to this many grey levels (7 mm), which compresses far better. */
const LEVEL_STEP = 8;

const BLUFFS = [
  { x: 70, z: -195, radius: 42, height: 15 },
  { x: -205, z: -60, radius: 38, height: 13 },
  { x: 200, z: 120, radius: 46, height: 14 },
  { x: -110, z: 250, radius: 40, height: 14 },
  { x: -170, z: -270, radius: 48, height: 16 },
];

const simplex = createNoise2D(new Random(7).next);

/** The offset keeps the layers from all being zero at the origin. */
const noise = (x: number, z: number, wavelength: number): number =>
  simplex(x / wavelength + wavelength, z / wavelength - 3.7);

/** Cliffs face the clearing; the far side is a ramp, so the top can be walked to. */
function bluffs(x: number, z: number): number {
  const crags = 7 * noise(x, z, 45) + 2 * noise(x, z, 14);
  let total = 0;
  for (const bluff of BLUFFS) {
    const distance = Math.hypot(x - bluff.x, z - bluff.z);
    const ramp = ease(Math.hypot(x, z) - Math.hypot(bluff.x, bluff.z), -10, bluff.radius);
    const inside = bluff.radius - distance + crags * (1 - ramp);
    const run = MathUtils.lerp(4, 42, ramp);
    total += bluff.height * (0.85 * ease(inside, -run, run) + 0.15 * ease(inside, 0, bluff.radius));
  }
  return total;
}

/** Rounded summits with saddles between them, none so low that the map's edge shows through. */
function rimHeight(x: number, z: number): number {
  const summits = Math.tanh(1.2 * noise(x, z, 170) + 0.35 * noise(x, z, 75));
  return 48 + 12 * summits;
}

function heightAt(x: number, z: number): number {
  const distance = Math.hypot(x, z);
  const meadow = (2.6 * noise(x, z, 150) + 0.7 * noise(x, z, 58)) * ease(distance, CLEARING_RADIUS, 85);
  const hills = (4 + 8 * noise(x, z, 230) + 2.2 * noise(x, z, 95)) * ease(distance, 105, 260);
  const inland = CLEARING_HEIGHT + meadow + hills + bluffs(x, z);
  const outwards = (x ** 4 + z ** 4) ** 0.25 + 28 * noise(x, z, 190);
  return MathUtils.lerp(inland, rimHeight(x, z), ease(outwards, 315, 440));
}

export function meadow(): Uint8Array {
  const metres = (pixel: number): number => (pixel / (PIXELS - 1) - 0.5) * WIDTH;
  const levels = (height: number): number => (height * WHITE) / WHITE_HEIGHT;
  return encodeGreyPng(PIXELS, 16, (column, row) => {
    // Counting steps from the clearing keeps its height exact.
    const steps = Math.round(levels(heightAt(metres(column), metres(row)) - CLEARING_HEIGHT) / LEVEL_STEP);
    return MathUtils.clamp(levels(CLEARING_HEIGHT) + steps * LEVEL_STEP, 0, WHITE);
  });
}
