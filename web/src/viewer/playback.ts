import { effect, signal } from "@preact/signals";
import type { Rig } from "../view/rig";
import type { Facts } from "./facts";
import { Studio } from "./studio";

export const AT_REST = -1;
export const USUAL_HEIGHT = 1.8;

/** How the model is posed and shown. It draws a frame only while a clip plays or after a change. */
export class Playback {
  readonly clip = signal(AT_REST);
  readonly seconds = signal(0);
  readonly isPlaying = signal(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  readonly speed = signal(1);
  readonly hasSkeleton = signal(false);
  /** In metres. */
  readonly height = signal(USUAL_HEIGHT);
  /** In degrees, as a world gives it. */
  readonly facing = signal(0);
  private readonly studio: Studio;
  private lastFrame: number | undefined;
  private isWaiting = false;

  constructor(
    readonly facts: Facts,
    readonly rig: Rig,
    canvas: HTMLCanvasElement,
    height: number,
  ) {
    this.clip.value = facts.gaits.find((clip) => clip !== null) ?? AT_REST;
    this.height.value = height;
    this.facing.value = facts.isFlat ? 90 : (facts.facing ?? 0);
    this.studio = new Studio(canvas, rig, () => this.drawSoon());
    effect(() => {
      this.studio.fit(this.height.value, this.facing.value);
      this.studio.skeleton.visible = this.hasSkeleton.value;
      this.drawSoon();
    });
  }

  get length(): number {
    return this.rig.seconds(this.clip.value);
  }

  choose(clip: number): void {
    this.clip.value = clip;
    this.seconds.value = 0;
    this.restart();
  }

  toggle(): void {
    this.isPlaying.value = !this.isPlaying.value;
    this.restart();
  }

  seek(seconds: number): void {
    this.isPlaying.value = false;
    this.seconds.value = seconds;
    this.restart();
  }

  /** The time that has passed since the last frame is dropped, so that a pause is not played afterwards. */
  private restart(): void {
    this.lastFrame = undefined;
    this.drawSoon();
  }

  private drawSoon(): void {
    if (!this.isWaiting) requestAnimationFrame((now) => this.draw(now));
    this.isWaiting = true;
  }

  private draw(now: number): void {
    const { length, seconds, clip } = this;
    this.isWaiting = false;
    if (this.isPlaying.value && length > 0) {
      seconds.value = (seconds.value + ((now - (this.lastFrame ?? now)) / 1000) * this.speed.value) % length;
      this.lastFrame = now;
      this.drawSoon();
    }
    if (clip.value === AT_REST) this.rig.relax();
    else this.rig.strike(clip.value, seconds.value);
    this.studio.draw();
  }
}
