/** The quality steps, from the best down. `reach` scales draw distances, including that of the grass. */
export const STEPS = [
  { resolution: 1, reach: 1, hasShadows: true },
  { resolution: 0.85, reach: 1, hasShadows: true },
  { resolution: 0.7, reach: 0.8, hasShadows: true },
  { resolution: 0.7, reach: 0.6, hasShadows: false },
  { resolution: 0.5, reach: 0.5, hasShadows: false },
];
/** A median frame slower than `SLOW_MS` lowers the quality a step, and one quicker than `QUICK_MS` may try raising it. */
const [SLOW_MS, QUICK_MS] = [24, 18];
const WINDOW = { ms: 1500, frames: 5 };
const FIRST_PATIENCE_MS = 6000;
/** If all the steps gain less than this share, the screen or a battery saver sets the rate, and not the drawing. */
const LEAST_GAIN = 0.1;
/** No screen or battery saver caps frames at a longer interval than this. */
const SLOWEST_CAP_MS = 40;

/** Chooses how much to draw from how long frames take. */
export class AdaptiveQuality {
  step = 0;
  private readonly frames: number[] = [];
  private windowMs = 0;
  private quickMs = 0;
  private patienceMs = FIRST_PATIENCE_MS;
  private hasJustRisen = false;
  private bestStepMs = 0;
  private cappedMs = 0;

  /** Returns whether the step has changed. */
  observe(frameMs: number): boolean {
    this.frames.push(frameMs);
    this.windowMs += frameMs;
    if (this.windowMs < WINDOW.ms || this.frames.length < WINDOW.frames) return false;
    const [before, median] = [this.step, this.frames.sort((a, b) => a - b)[this.frames.length >> 1]];
    const allowance = Math.max(this.cappedMs - QUICK_MS + 2, 0);
    this.quickMs = median < QUICK_MS + allowance ? this.quickMs + this.windowMs : 0;
    this.frames.length = this.windowMs = 0;
    if (this.step === 0) this.bestStepMs = median;

    if (median > SLOW_MS + allowance) {
      // Each rise in quality that fails lengthens the wait for the next, so that the picture does not pulse.
      if (this.hasJustRisen) this.patienceMs *= 3;
      if (this.step < STEPS.length - 1) this.step++;
      else if (median < SLOWEST_CAP_MS && median > this.bestStepMs * (1 - LEAST_GAIN))
        [this.step, this.cappedMs] = [0, median];
    } else if (this.quickMs > this.patienceMs && this.step > 0) {
      this.step--;
      this.quickMs = 0;
    }
    this.hasJustRisen = this.step < before;
    return this.step !== before;
  }
}
