import { MathUtils } from "three";
import { ease } from "../maths.ts";
import { encodeGreyPng } from "../output/png.ts";
import { seededNoise } from "./heightmap.ts";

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
  { x: 70, z: -195, radius: 56, height: 26 },
  { x: -205, z: -60, radius: 52, height: 24 },
  { x: 200, z: 120, radius: 60, height: 25 },
  { x: -110, z: 250, radius: 54, height: 25 },
  { x: -170, z: -270, radius: 62, height: 27 },
];

const noise = seededNoise(7);

/** Domes cut away in two ledges on the side that faces the clearing; their backs can be walked up. */
function bluffs(x: number, z: number): number {
  const crags = 8 * noise(x, z, 45) + 2 * noise(x, z, 14);
  let total = 0;
  for (const bluff of BLUFFS) {
    const distance = Math.hypot(x - bluff.x, z - bluff.z);
    const behind = Math.hypot(x, z) - Math.hypot(bluff.x, bluff.z);
    const dome = ease(distance, bluff.radius * 1.7, 0);
    const scarp = 0.6 * ease(behind + crags, -22, -15) + 0.4 * ease(behind - 0.6 * crags, -4, 1);
    total += bluff.height * dome * MathUtils.lerp(0.15, 1, scarp);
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
  const meadow = (3.3 * noise(x, z, 150) + 0.8 * noise(x, z, 58)) * ease(distance, CLEARING_RADIUS, 85);
  const hills = (4 + 8 * noise(x, z, 190) + 3.5 * noise(x, z, 95)) * ease(distance, 110, 220);
  const inland = CLEARING_HEIGHT + meadow + hills + bluffs(x, z);
  const outwards = (x ** 4 + z ** 4) ** 0.25 + 28 * noise(x, z, 190);
  return MathUtils.lerp(inland, rimHeight(x, z), ease(outwards, 305, 410));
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
