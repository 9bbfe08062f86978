import type { Camera } from "../camera";
import type { Point, UiEventOf } from "../ui-events";
import type { Speaker } from "./speaker";
import { Stream } from "./stream";

/** Within this distance a sound is at full volume. */
const NEAR_METRES = 5;
const MOST_AT_ONCE = 24;
/** A sound that could not start within this long is dropped, since it would no longer match its cause. */
const MOST_LATE_MS = 1000;

/** How far off a place is from the player, and how far to their right, from -1 to 1. */
export function bearingOf(at: Point, { pivot, yaw }: Camera): { metres: number; pan: number } {
  const [x, y, z] = [at[0] - pivot.x, at[1] - pivot.y, at[2] - pivot.z];
  const metres = Math.hypot(x, y, z);
  return { metres, pan: (0.8 * (z * Math.sin(yaw) - x * Math.cos(yaw))) / Math.max(metres, NEAR_METRES) };
}

/** Sounds that play once. */
export class Sounds {
  played = 0;
  private playing = 0;
  private music: Stream | undefined;

  constructor(
    private readonly speaker: Speaker,
    private readonly camera: Camera,
  ) {}

  /** `carry` is how many times further than usual it is heard. */
  async play({ name, at, volume, pitch }: UiEventOf<"sound">, carry = 1): Promise<void> {
    const [asked, url] = [performance.now(), this.speaker.streamed(name)];
    const buffer = url ? undefined : await this.speaker.buffer(name);
    const { out, isRunning } = this.speaker;
    const isTooLate = performance.now() - asked > MOST_LATE_MS;
    if (!out || !isRunning || !(url || buffer) || this.playing >= MOST_AT_ONCE || isTooLate) return;
    const { metres, pan } = at ? bearingOf(at, this.camera) : { metres: 0, pan: 0 };
    const gain = new GainNode(out.context, { gain: volume / Math.max(metres / (NEAR_METRES * carry), 1) });
    gain.connect(new StereoPannerNode(out.context, { pan })).connect(url ? out.ambience : out.effects);
    this.played++;
    if (url) {
      this.stopMusic();
      this.music = new Stream(out.context, url, { pitch });
      this.music.node.connect(gain);
      return;
    }
    const source = new AudioBufferSourceNode(out.context, { buffer, playbackRate: pitch });
    source.connect(gain);
    source.onended = () => this.playing--;
    source.start();
    this.playing++;
  }

  stopMusic(): void {
    this.music?.stop();
    this.music = undefined;
  }
}
