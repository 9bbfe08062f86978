import { Vector3 } from "three";
import type { Looks } from "../figures";
import type { BakedClip, Character } from "./bake";
import { FLOATS_PER_BONE } from "./binding";
import { addClip, carry } from "./poses";

const FADE_IN_SECONDS = 0.08;
const FADE_OUT_SECONDS = 0.15;

let scratch = new Float32Array(0);
const shift = new Vector3();
const waist = new Vector3();

/** A clip that a script plays over the gait. */
export class Performance {
  /** This clip's share of the pose. */
  weight = 0;
  isOver = false;
  private readonly clip: BakedClip;
  private readonly progress = { phase: 0, weight: 1 };

  constructor(
    readonly info: NonNullable<Looks["performance"]>,
    private readonly character: Character,
  ) {
    this.clip = character.clip(info.clip);
    this.progress.phase = (info.age * info.rate) / this.clip.seconds;
    // A clip that began before the entity came into view is not faded in, so someone who fell earlier is lying already.
    if (info.age > 1) this.weight = Number(info.ending !== "fade" || this.progress.phase < 1);
  }

  /** Returns whether the clip still has any part in the pose. */
  advance(time: { seconds: number }): boolean {
    const { progress, info, clip } = this;
    progress.phase += (time.seconds * info.rate) / clip.seconds;
    progress.phase = info.ending === "loop" ? progress.phase % 1 : Math.min(progress.phase, 1);
    this.isOver ||= info.ending === "fade" && progress.phase === 1;
    this.weight = Math.min(this.weight + time.seconds / (this.isOver ? -FADE_OUT_SECONDS : FADE_IN_SECONDS), 1);
    if (clip.snaps) this.weight = Number(!this.isOver);
    return !this.isOver || this.weight > 0;
  }

  /**
   * Blends the clip into the pose at `at`. The upper body keeps the clip's own orientation, and is attached to the gait's waist.
   */
  apply(out: Float32Array, at: number): void {
    const { bones, spine } = this.character;
    if (scratch.length < bones * FLOATS_PER_BONE) scratch = new Float32Array(bones * FLOATS_PER_BONE);
    addClip(scratch.fill(0), 0, bones, this.clip, this.progress);
    const part = this.info.isUpperBody ? spine : undefined;
    if (part) carry(out, at, part, shift).sub(carry(scratch, 0, part, waist));
    else shift.setScalar(0);
    for (let index = 0; index < (part ? part.bones.length : bones); index++) {
      const first = (part ? part.bones[index] : index) * FLOATS_PER_BONE;
      scratch[first + 3] += shift.x;
      scratch[first + 7] += shift.y;
      scratch[first + 11] += shift.z;
      for (let cell = first; cell < first + FLOATS_PER_BONE; cell++)
        out[at + cell] += (scratch[cell] - out[at + cell]) * this.weight;
    }
  }
}
