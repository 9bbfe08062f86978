/** Arithmetic on poses: rows of 3 × 4 bone matrices. */
import type { Vector3 } from "three";
import type { BakedClip, Limb } from "./bake";
import { FLOATS_PER_BONE } from "./binding";

/** Adds a share of a clip's pose, from between two of its frames, to the pose at `at`. */
export function addClip(
  out: Float32Array,
  at: number,
  bones: number,
  clip: BakedClip,
  share: { phase: number; weight: number },
): void {
  const { poses } = clip;
  const length = bones * FLOATS_PER_BONE;
  const exact = share.phase * (clip.rows - 1);
  const frame = Math.min(Math.floor(exact), clip.rows - 2);
  const later = share.weight * (clip.snaps ? Math.floor(exact - frame) : exact - frame);
  const earlier = share.weight - later;
  const from = (clip.firstRow + frame) * length;
  for (let index = 0; index < length; index++) {
    out[at + index] += poses[from + index] * earlier + poses[from + length + index] * later;
  }
}

/** Where a limb's joint is in the pose at `at`. */
export function carry(pose: Float32Array, at: number, { bone, pivot }: Limb, out: Vector3): Vector3 {
  const first = at + bone * FLOATS_PER_BONE;
  out.x = pose[first] * pivot.x + pose[first + 1] * pivot.y + pose[first + 2] * pivot.z + pose[first + 3];
  out.y = pose[first + 4] * pivot.x + pose[first + 5] * pivot.y + pose[first + 6] * pivot.z + pose[first + 7];
  out.z = pose[first + 8] * pivot.x + pose[first + 9] * pivot.y + pose[first + 10] * pivot.z + pose[first + 11];
  return out;
}
