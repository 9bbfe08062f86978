const SMOOTHING = 0.1;
/** Without a GPU, each frame blocks the page. After one this slow it rests, so that keys and messages get their turn. */
const SLOW_FRAME_MS = 150;
const REST_MS = 40;

/** Calls a function for each frame, and keeps the figures. */
export class FrameLoop {
  frames = 0;
  frameMs = 0;
  scriptMs = 0;
  private lastFrame = performance.now();
  private lastCall = performance.now();
  private restUntil = 0;

  /** `draw` returns whether there was anything to draw. */
  constructor(private readonly draw: (seconds: number) => boolean) {}

  start(): void {
    requestAnimationFrame(this.frame);
  }

  private readonly frame = (): void => {
    requestAnimationFrame(this.frame);
    const began = performance.now();
    if (began - this.lastCall > SLOW_FRAME_MS && this.lastCall === this.lastFrame) this.restUntil = began + REST_MS;
    this.lastCall = began;
    if (began < this.restUntil) return;
    const elapsedMs = began - this.lastFrame;
    this.lastFrame = began;
    if (!this.draw(elapsedMs / 1000)) return;
    this.frames++;
    this.frameMs += (elapsedMs - this.frameMs) * SMOOTHING;
    this.scriptMs += (performance.now() - began - this.scriptMs) * SMOOTHING;
  };
}
