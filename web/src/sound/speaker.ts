import { fetchBytes } from "../retry";
import { followSettings, settings } from "../settings";

/** Events during which every browser lets sound start. */
export const GESTURES = ["keydown", "pointerup", "touchend", "click"];

/**
 * The output for all sound. It starts on the first key or touch, pauses while the page is hidden, and resumes after a phone call.
 */
export class Speaker {
  out: { context: AudioContext; effects: GainNode; ambience: GainNode } | undefined;
  private urls: Record<string, string> = {};
  private readonly buffers = new Map<string, Promise<AudioBuffer | undefined>>();

  constructor() {
    for (const type of GESTURES) addEventListener(type, () => this.wake(), { capture: true });
    document.addEventListener("visibilitychange", () => {
      if (document.hidden) void this.out?.context.suspend();
      else if (this.out) this.wake();
    });
    followSettings(() => this.setVolumes());
  }

  get isRunning(): boolean {
    return this.out?.context.state === "running";
  }

  /** `urls` are the world's sounds, by name. */
  use(urls: Record<string, string>): void {
    this.urls = urls;
    for (const url of this.buffers.keys()) if (!Object.values(urls).includes(url)) this.buffers.delete(url);
    // The press on Join already allows sound, though it came before there was anything to play.
    if (navigator.userActivation?.hasBeenActive) this.wake();
  }

  /** Returns the address of a sound that is too long to be decoded whole. */
  streamed(name: string): string | undefined {
    return this.urls[name]?.includes(".long.") ? this.urls[name] : undefined;
  }

  buffer(name: string): Promise<AudioBuffer | undefined> | undefined {
    const [context, url] = [this.out?.context, this.urls[name]];
    if (!context || !url) return undefined;
    const decode = async (): Promise<AudioBuffer> => context.decodeAudioData(await fetchBytes(url));
    const unplayable = (error: unknown): undefined => void console.warn(`The sound ${url} cannot be played.`, error);
    if (!this.buffers.has(url)) this.buffers.set(url, decode().catch(unplayable));
    return this.buffers.get(url);
  }

  private wake(): void {
    if (Object.keys(this.urls).length === 0 || this.isRunning || document.hidden) return;
    if (!this.out || this.out.context.state === "closed") {
      const context = new AudioContext();
      // A limiter prevents clipping when many loud sounds play at once, as in a broadside.
      const limiter = new DynamicsCompressorNode(context, { threshold: -8, ratio: 8 });
      const [effects, ambience] = [0, 1].map(() => new GainNode(context));
      for (const bus of [effects, ambience]) bus.connect(limiter).connect(context.destination);
      this.out = { context, effects, ambience };
      this.setVolumes();
    }
    this.out.context.resume().catch(() => {});
  }

  private setVolumes(): void {
    if (!this.out) return;
    // Loudness is heard as about the square root of the level.
    this.out.effects.gain.value = settings.effectsVolume ** 2;
    this.out.ambience.gain.value = settings.ambienceVolume ** 2;
  }
}
