/** What passes between the page and its audio thread. */

export const SAMPLE_RATE = 48_000;
export const FRAME_MS = 20;
export const FRAME_SAMPLES = (SAMPLE_RATE * FRAME_MS) / 1000;

/** When the microphone sends: while it hears speech, while a key is held, or not at all. */
export type Gate = "speech" | "open" | "closed";

/** One for each frame's time. It has no `opus` while the gate is shut. */
export interface Captured {
  sequence: number;
  level: number;
  opus?: Uint8Array;
}

export interface Received {
  account: string;
  sequence: number;
  opus: number[];
  gain: number;
  /** From -1 for the left to 1 for the right. */
  pan: number;
}

/** How loud each voice that is playing has lately been, by its speaker's account. */
export type Levels = [account: string, level: number][];
