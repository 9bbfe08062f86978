import { Application, createEncoder, type OpusEncoderHandle } from "libopus-wasm";
import { type Captured, FRAME_SAMPLES, type Gate, SAMPLE_RATE } from "./messages";
import { SpeechDetector } from "./speech-detector";

/** With `fec`, each frame carries a rough copy of the one before, so a single loss is mended and not only hidden. */
const ENCODING = { application: Application.Voip, bitrate: 24_000, complexity: 4, fec: true, packetLossPercent: 10 };
/** The server drops a longer frame. */
const MOST_FRAME_BYTES = 160;

/** Turns the microphone's sound into frames of Opus. */
export class CaptureProcessor extends AudioWorkletProcessor {
  private readonly frame = new Float32Array(FRAME_SAMPLES);
  private readonly detector = new SpeechDetector();
  private encoder: OpusEncoderHandle | undefined;
  private gate: Gate = "closed";
  private sequence: number;
  private filled = 0;
  /** The last sample that came in, and how far past it the next one to go out lies. */
  private last = 0;
  private phase = 0;

  constructor({ processorOptions }: AudioWorkletNodeOptions) {
    super();
    this.sequence = processorOptions.firstSequence;
    this.port.onmessage = ({ data }: MessageEvent<Gate>) => {
      this.gate = data;
    };
    void createEncoder({ ...ENCODING, channels: 1, sampleRate: SAMPLE_RATE }).then((encoder) => {
      this.encoder = encoder;
    });
  }

  /** It resamples, since some browsers give a microphone's sound only at the device's own rate. */
  process([[input]]: Float32Array[][]): boolean {
    for (const sample of input ?? []) {
      for (; this.phase < 1; this.phase += sampleRate / SAMPLE_RATE) {
        this.frame[this.filled++] = this.last + (sample - this.last) * this.phase;
        if (this.filled === FRAME_SAMPLES) this.finishFrame();
      }
      this.phase--;
      this.last = sample;
    }
    return true;
  }

  private finishFrame(): void {
    const level = Math.sqrt(this.frame.reduce((sum, sample) => sum + sample * sample, 0) / FRAME_SAMPLES);
    const isOpen = (this.detector.hears(level) && this.gate === "speech") || this.gate === "open";
    const opus = isOpen ? this.encoder?.encodeFloat(this.frame, { maxPacketBytes: MOST_FRAME_BYTES }) : undefined;
    this.port.postMessage({ sequence: this.sequence, level, opus } satisfies Captured);
    this.sequence = (this.sequence + 1) & 0xffff;
    this.filled = 0;
  }
}
