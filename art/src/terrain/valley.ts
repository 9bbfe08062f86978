import { MathUtils } from "three";
import { ease } from "../maths.ts";
import { heightmap, seededNoise } from "./heightmap.ts";

/** A little over 26 m, so that no cell that touches the bowl is part of the bank. */
const BOWL_RADIUS = 27.4;
/** Rise over run: 66°, which leaves a ring of cells over 55° however the grid cuts it. */
const BANK_GRADIENT = 2.25;
/** The bank rounds off over this much of its height. */
const LIP = 2.5;

const noise = seededNoise(12);

function heightAt(x: number, z: number): number {
  const distance = Math.hypot(x, z);
  const bowl = 1 + 1.4 * (distance / BOWL_RADIUS) ** 2 + 0.32 * noise(x, z, 17) + 0.08 * noise(x, z, 7);
  // The foot wanders by bearing alone, so that its bays do not lessen the slope.
  const bay = 1 + noise(x / (distance || 1), z / (distance || 1), 0.6);
  const bank = bowl + BANK_GRADIENT * Math.max(0, distance - BOWL_RADIUS - 0.7 * bay);
  const hills = 12.1 + 1.6 * noise(x, z, 30) + 0.3 * noise(x, z, 13);
  const top = MathUtils.lerp(10.2 + 0.4 * noise(x, z, 15), hills, ease(distance, 29, 41));
  // A sharp lip would show the grid as teeth.
  const rounding = Math.max(0, LIP - Math.abs(bank - top)) ** 2 / (4 * LIP);
  return Math.min(bank, top) - rounding;
}

export function valley(): Uint8Array {
  return heightmap(120, 14, heightAt);
}
