import { GESTURES } from "../sound/speaker";
import { type Levels, type Received, SAMPLE_RATE } from "./messages";
import workletUrl from "./worklet?worker&url";

/** The audio thread rests after this long without a voice. */
const REST_MS = 30_000;

/** The output for voices. Unlike the world's sounds, it goes on while the page is hidden. */
export class Playback {
  private context: AudioContext | undefined;
  private node: AudioWorkletNode | undefined;
  private isFetched = false;
  private lastVoice = Number.NEGATIVE_INFINITY;

  constructor(private readonly report: (levels: Levels) => void) {
    for (const type of GESTURES) addEventListener(type, () => this.follow(), { capture: true });
  }

  /** Downloads the codec before it is needed. */
  prefetch(): void {
    if (!this.isFetched)
      fetch(workletUrl, { priority: "low" }).then(
        (it) => it.arrayBuffer(),
        () => {},
      );
    this.isFetched = true;
  }

  play(frame: Received): void {
    this.lastVoice = performance.now();
    this.context ??= this.start();
    if (this.context.state === "running") this.node?.port.postMessage(frame);
    else this.follow();
  }

  /** Starts or rests the audio thread. A browser may refuse to start it until the player's next press. */
  follow(): void {
    const [{ context }, isNeeded] = [this, performance.now() - this.lastVoice < REST_MS];
    if (!context || isNeeded === (context.state === "running")) return;
    if (!isNeeded) void context.suspend();
    else if (navigator.userActivation?.hasBeenActive !== false) context.resume().catch(() => {});
  }

  private start(): AudioContext {
    const context = new AudioContext({ sampleRate: SAMPLE_RATE });
    const connect = (): void => {
      this.node = new AudioWorkletNode(context, "playback", { numberOfInputs: 0, outputChannelCount: [2] });
      this.node.port.onmessage = ({ data }: MessageEvent<Levels>) => this.report(data);
      // A limiter keeps several voices at once from clipping.
      this.node
        .connect(new DynamicsCompressorNode(context, { threshold: -3, knee: 0, ratio: 20 }))
        .connect(context.destination);
    };
    context.audioWorklet
      .addModule(workletUrl)
      .then(connect, (error) => console.warn("Voices cannot be played.", error));
    return context;
  }
}
