import { Vector3 } from "three";
import type { Character } from "./bake";
import { carry } from "./poses";

/** In heights of the figure: how far its hips are above a seat, and how far it is lowered if it has none. */
const HIPS_ABOVE_SEAT = 0.06;
const USUAL_DROP = 0.25;
/** A figure that can neither sit nor bend is shortened to this share of its height. */
const SHORTENED = 0.62;

const joint = new Vector3();

/**
 * Changes a character's instance, which is at `at` in `out`, so that it sits on its position and does not stand there. `pose`
 * has its exact pose at `poseAt`, if a clip makes it sit.
 */
export function seat(
  out: Float32Array,
  at: number,
  { hips, height }: Character,
  pose: Float32Array | undefined,
  poseAt: number,
): void {
  if (pose && hips) {
    // Clips differ in where they put the hips, so the figure is moved until those are over the seat.
    carry(pose, poseAt, hips, joint);
    out[at] -= Math.sin(out[at + 3]) * joint.z * out[at + 10];
    out[at + 2] -= Math.cos(out[at + 3]) * joint.z * out[at + 10];
    out[at + 14] = joint.y - HIPS_ABOVE_SEAT * height;
  } else if (pose) out[at + 14] = USUAL_DROP * height;
  else if (hips) {
    out[at + 14] = hips.height - HIPS_ABOVE_SEAT * height;
    out[at + 15] = hips.height;
  } else out[at + 9] *= SHORTENED;
}
