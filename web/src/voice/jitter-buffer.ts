import { FRAME_MS } from "./messages";

/** The delay follows the trips of this many frames, and is enough for this share of them. */
const WINDOW_FRAMES = 150;
const IN_TIME_SHARE = 0.97;
const MARGIN_MS = 10;
/** No frame waits longer than this beyond the quickest trip. */
const MOST_DELAY_MS = 400;
/** A trip that differs by more than this means that the speaker's clock has started again. */
const RESTART_MS = 3000;
/** After this many made-up frames in a row, the speaker is taken to have stopped. */
const MOST_CONCEALED = 6;
/** When it is behind, it drops one frame in this many, or all at once if it is this far behind. */
const FRAMES_PER_DROP = 5;
const FAR_BEHIND_MS = 300;
const MOST_FRAMES = 100;

/** A frame to decode, the one after it from which to mend it, or word that it must be made up. */
export type Playout = { type: "frame" | "mend"; opus: Uint8Array } | { type: "conceal" };

/** Puts one speaker's frames in order, and holds each just long enough for the link's jitter. Times are in milliseconds. */
export class JitterBuffer {
  private readonly frames = new Map<number, Uint8Array>();
  /** When each frame came, less when it was spoken on the speaker's clock. */
  private trips: number[] = [];
  /** A frame is due this long after it was spoken. */
  private offset = 0;
  private newest = 0;
  private next = Number.NEGATIVE_INFINITY;
  private concealed = MOST_CONCEALED;
  private sinceDrop = 0;
  private sinceLoss = WINDOW_FRAMES;

  get isPlaying(): boolean {
    return this.concealed < MOST_CONCEALED;
  }

  /** `sequence` wraps at 16 bits. */
  push(sequence: number, opus: Uint8Array, now: number): void {
    const number = this.newest + (((sequence - this.newest) << 16) >> 16);
    const trip = now - number * FRAME_MS;
    if (this.trips.length === 0 || Math.abs(trip - this.offset) > RESTART_MS) {
      this.frames.clear();
      [this.trips, this.next, this.newest] = [[], Number.NEGATIVE_INFINITY, number];
    }
    this.sinceLoss = this.isPlaying && number > this.newest + 1 ? 0 : this.sinceLoss + 1;
    this.newest = Math.max(this.newest, number);
    this.trips = [...this.trips.slice(1 - WINDOW_FRAMES), trip];
    const sorted = this.trips.toSorted((a, b) => a - b);
    // On a link that loses frames, each also waits for the one after it, from which it could be mended.
    const wanted = sorted[Math.floor(sorted.length * IN_TIME_SHARE)] + (this.sinceLoss < WINDOW_FRAMES ? FRAME_MS : 0);
    this.offset = Math.min(wanted + MARGIN_MS, sorted[0] + MOST_DELAY_MS);
    if (number >= this.next && this.frames.size < MOST_FRAMES) this.frames.set(number, opus);
  }

  /** Call whenever the last frame has been played. It returns nothing while the speaker is silent. */
  pull(now: number): Playout | undefined {
    if (this.frames.size === 0) return this.conceal();
    const [oldest, wasPlaying] = [Math.min(...this.frames.keys()), this.isPlaying];
    const lateness = (): number => now - this.offset - this.next * FRAME_MS;
    if (!wasPlaying) this.next = oldest;
    // The time of a lost frame may have been filled already, while it was waited for.
    while (this.next < oldest && lateness() >= FRAME_MS / 2) this.next++;
    if (lateness() < (wasPlaying ? -FRAME_MS : 0)) return this.conceal();
    const mayDrop = (): boolean =>
      lateness() > (this.sinceDrop < FRAMES_PER_DROP ? FAR_BEHIND_MS : 1.5 * FRAME_MS) &&
      this.frames.has(this.next + 1);
    for (this.sinceDrop++; mayDrop(); this.sinceDrop = 0) this.frames.delete(this.next++);

    const [own, following] = [this.frames.get(this.next), this.frames.get(this.next + 1)];
    this.frames.delete(this.next++);
    const opus = own ?? following;
    if (!opus) return this.conceal();
    this.concealed = 0;
    return { type: own ? "frame" : "mend", opus };
  }

  private conceal(): Playout | undefined {
    if (!this.isPlaying) return undefined;
    this.concealed++;
    return { type: "conceal" };
  }
}
