import type { Camera } from "./camera";
import type { CueOf } from "./cues";

/** Within this distance a sound is at full volume. */
const NEAR_METRES = 5;
const MOST_AT_ONCE = 24;
/** A sound that could not start within this long is no longer about anything. */
const MOST_LATE_MS = 1000;

/** Plays the world's sounds. Browsers allow none before the first key or touch. */
export class Sounds {
  played = 0;
  private context: AudioContext | undefined;
  private urls: Record<string, string> = {};
  private readonly buffers = new Map<string, Promise<AudioBuffer | undefined>>();
  private playing = 0;

  constructor(private readonly camera: Camera) {
    for (const type of ["keydown", "pointerup"]) addEventListener(type, () => this.wake());
  }

  use(urls: Record<string, string>): void {
    this.urls = urls;
    for (const url of this.buffers.keys()) if (!Object.values(urls).includes(url)) this.buffers.delete(url);
  }

  /** `carry` is how many times further than usual it is heard. */
  async play({ name, at, volume, pitch }: CueOf<"sound">, carry = 1): Promise<void> {
    const [asked, buffer] = [performance.now(), await this.buffer(this.urls[name])];
    const [context, camera] = [this.context, this.camera];
    if (!context || !buffer || this.playing >= MOST_AT_ONCE || performance.now() - asked > MOST_LATE_MS) return;
    const [x, y, z] = at ? [at[0] - camera.pivot.x, at[1] - camera.pivot.y, at[2] - camera.pivot.z] : [0, 0, 0];
    const metres = Math.max(Math.hypot(x, y, z), NEAR_METRES * carry);
    const pan = (0.8 * (z * Math.sin(camera.yaw) - x * Math.cos(camera.yaw))) / metres;
    const source = new AudioBufferSourceNode(context, { buffer, playbackRate: pitch });
    const gain = new GainNode(context, { gain: (0.6 * volume * NEAR_METRES * carry) / metres });
    source.connect(gain).connect(new StereoPannerNode(context, { pan })).connect(context.destination);
    source.onended = () => this.playing--;
    source.start();
    this.playing++;
    this.played++;
  }

  private wake(): void {
    if (Object.keys(this.urls).length === 0 || this.context?.state === "running") return;
    this.context ??= new AudioContext();
    void this.context.resume();
    for (const url of Object.values(this.urls).slice(0, MOST_AT_ONCE)) void this.buffer(url);
  }

  private buffer(url: string | undefined): Promise<AudioBuffer | undefined> | undefined {
    const { context } = this;
    if (!context || !url) return undefined;
    const decode = async (): Promise<AudioBuffer> => context.decodeAudioData(await (await fetch(url)).arrayBuffer());
    const unplayable = (error: unknown): undefined => void console.warn(`The sound ${url} cannot be played.`, error);
    if (!this.buffers.has(url)) this.buffers.set(url, decode().catch(unplayable));
    return this.buffers.get(url);
  }
}
