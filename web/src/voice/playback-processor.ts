import { createDecoder, type OpusDecoderHandle } from "libopus-wasm";
import { JitterBuffer, type Playout } from "./jitter-buffer";
import { FRAME_SAMPLES, type Levels, type Received, SAMPLE_RATE } from "./messages";

const REPORT_SECONDS = 0.04;
/** A speaker's decoder, and what is known of their link, are kept through a pause this long. */
const FORGET_SECONDS = 15;
/** The share of the way to a new volume that is covered in each sample. */
const GLIDE = 0.0005;
const NOTHING = new Float32Array(0);

/** One speaker's voice. */
class Track {
  readonly buffer = new JitterBuffer();
  lastHeard = 0;
  peak = 0;
  /** The gains of the left and the right. */
  private wanted = [0, 0];
  private gains = [0, 0];
  private decoder: OpusDecoderHandle | undefined;
  private samples: Float32Array = NOTHING;
  private played = 0;

  constructor() {
    void createDecoder({ channels: 1, sampleRate: SAMPLE_RATE }).then((decoder) => {
      this.decoder = decoder;
    });
  }

  receive({ sequence, opus, gain, pan }: Received): void {
    this.wanted = [gain * Math.min(1 - pan, 1), gain * Math.min(1 + pan, 1)];
    if (!this.buffer.isPlaying) this.gains = [...this.wanted];
    this.buffer.push(sequence, Uint8Array.from(opus), currentTime * 1000);
    this.lastHeard = currentTime;
  }

  addTo(left: Float32Array, right: Float32Array): void {
    const { gains, wanted } = this;
    for (let at = 0; at < left.length; at++) {
      if (this.played === this.samples.length) {
        [this.samples, this.played] = [this.decode(this.buffer.pull((currentTime + at / SAMPLE_RATE) * 1000)), 0];
        if (this.samples.length === 0) return;
      }
      const sample = this.samples[this.played++];
      gains[0] += (wanted[0] - gains[0]) * GLIDE;
      gains[1] += (wanted[1] - gains[1]) * GLIDE;
      left[at] += sample * gains[0];
      right[at] += sample * gains[1];
      this.peak = Math.max(this.peak, sample * gains[0], sample * gains[1]);
    }
  }

  free(): void {
    this.decoder?.free();
  }

  /** Another player can send anything, so a frame that is not 20 ms of Opus is played as nothing. */
  private decode(playout: Playout | undefined): Float32Array {
    if (!playout || !this.decoder) return NOTHING;
    try {
      if (playout.type === "conceal") return this.decoder.decodePacketLossFloat(FRAME_SAMPLES);
      const mending = { decodeFec: true, frameSize: FRAME_SAMPLES };
      return this.decoder.decodeFloat(
        playout.opus,
        playout.type === "mend" ? mending : { maxFrameSize: FRAME_SAMPLES },
      );
    } catch {
      return NOTHING;
    }
  }
}

/** Decodes every voice, and mixes them. It pans by itself, since phones crackle with many of the browser's own panners. */
export class PlaybackProcessor extends AudioWorkletProcessor {
  private readonly tracks = new Map<string, Track>();
  private nextReport = 0;

  constructor() {
    super();
    this.port.onmessage = ({ data }: MessageEvent<Received>) => {
      const track = this.tracks.get(data.account) ?? new Track();
      this.tracks.set(data.account, track);
      track.receive(data);
    };
  }

  process(_: Float32Array[][], [[left, right]]: Float32Array[][]): boolean {
    for (const track of this.tracks.values()) track.addTo(left, right);
    if (currentTime >= this.nextReport && this.tracks.size > 0) this.report();
    return true;
  }

  private report(): void {
    const levels: Levels = [];
    for (const [account, track] of this.tracks) {
      if (track.buffer.isPlaying) levels.push([account, Math.min(track.peak, 1)]);
      track.peak = 0;
      if (currentTime - track.lastHeard < FORGET_SECONDS) continue;
      track.free();
      this.tracks.delete(account);
    }
    this.port.postMessage(levels);
    this.nextReport = currentTime + REPORT_SECONDS;
  }
}
