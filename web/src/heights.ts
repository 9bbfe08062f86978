import { KIND, PART, SCALE_Y, SEATED } from "./figures";
import type { SceneInfo } from "./scene";

/** The share of its height that a seated character has above the seat. */
const SEATED_SHARE = 0.62;

/** How far the top of an entity is above its position. It needs no renderer, so for a prop it is a guess. */
export function heightAt({ kinds, parts }: SceneInfo, numbers: Float64Array, row: number): number {
  const part = numbers[row + PART] < 0 ? undefined : parts[numbers[row + PART]];
  const height = part && !part.url ? part.scale[1] / 2 : kinds[numbers[row + KIND]].height;
  return height * numbers[row + SCALE_Y] * (numbers[row + SEATED] > 0 ? SEATED_SHARE : 1);
}
