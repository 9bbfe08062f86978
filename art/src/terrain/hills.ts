import { MathUtils } from "three";
import { ease } from "../maths.ts";
import { heightmap, seededNoise } from "./heightmap.ts";

const CLEARING_HEIGHT = 2;
/** A little over 26 m, so that every cell that touches the clearing is flat too. */
const CLEARING_RADIUS = 28;

const noise = seededNoise(41);

function heightAt(x: number, z: number): number {
  const knolls = (2 + 2.2 * noise(x, z, 42) + 0.35 * noise(x, z, 19)) * ease(Math.hypot(x, z), CLEARING_RADIUS, 46);
  const rim = 13.6 + 2.2 * noise(x, z, 47);
  return MathUtils.lerp(CLEARING_HEIGHT + knolls, rim, ease((x ** 4 + z ** 4) ** 0.25, 40, 82));
}

export function hills(): Uint8Array {
  return heightmap(160, 16, heightAt);
}
