import { FRAME_MS } from "./messages";

/** Levels are root mean squares, where 1 is full scale. */
const QUIETEST_SPEECH = 0.004;
const LOUDEST_NOISE = 0.02;
/** Speech is this many times louder than the room. */
const SPEECH_OVER_NOISE = 3;
/** The estimate of the room's noise falls at once, and rises by this factor in each frame. */
const NOISE_RISE = 1.01;
/** The gate stays open this long after speech, so that the quiet ends of words are kept. */
const HOLD_FRAMES = 400 / FRAME_MS;

/** Tells speech from a room's steady noise. */
export class SpeechDetector {
  private noise = QUIETEST_SPEECH / SPEECH_OVER_NOISE;
  private quietFrames = HOLD_FRAMES;

  /** Takes the level of the next frame, and returns whether to send it. */
  hears(level: number): boolean {
    this.quietFrames = level > this.noise * SPEECH_OVER_NOISE ? 0 : this.quietFrames + 1;
    this.noise = Math.max(Math.min(level, this.noise * NOISE_RISE, LOUDEST_NOISE), QUIETEST_SPEECH / SPEECH_OVER_NOISE);
    return this.quietFrames < HOLD_FRAMES;
  }
}
