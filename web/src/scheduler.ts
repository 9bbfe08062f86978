const SMOOTHING = 0.1;
/**
 * Without a GPU, each frame blocks the page. After a frame this slow, drawing pauses so that keys and messages get their turn.
 */
const SLOW_FRAME_MS = 150;
const REST_MS = 40;
/** A window without the focus draws one frame in this many. */
const UNFOCUSED_STRIDE = 6;
/** A job is run this much early rather than a whole frame late, in seconds. */
const SLACK = 0.006;

/** The time is passed in an object, since a fractional number is allocated on the heap when it is passed to a function. */
export interface Elapsed {
  seconds: number;
}

export interface Job {
  name: string;
  /** How many times a second the job runs. Without a rate, it runs in every frame. */
  hertz?: number;
  /** While this returns false, the job does not run. */
  isNeeded?: () => boolean;
  /** Runs the job, with the time since its last run. */
  run(elapsed: Elapsed): void;
}

/** Runs everything that goes with drawing, each job at its own rate and in the order given. The game itself runs on timers. */
export class Scheduler {
  frames = 0;
  frameMs = 0;
  scriptMs = 0;
  isFocused = document.hasFocus();
  private entries: (Elapsed & { job: Job; runs: number })[] = [];
  private lastFrame = performance.now();
  private lastCall = performance.now();
  private restUntil = 0;
  private calls = 0;

  constructor() {
    for (const type of ["focus", "blur"])
      addEventListener(type, () => Object.assign(this, { isFocused: type === "focus" }));
    // In an iframe a touch does not give the page the focus, so any press counts as focus.
    addEventListener("pointerdown", () => Object.assign(this, { isFocused: true }));
  }

  /** How often each job has run. */
  get runs(): Record<string, number> {
    return Object.fromEntries(this.entries.map(({ job, runs }) => [job.name, runs]));
  }

  /** Replaces all the jobs. Each new one is due at once. */
  use(jobs: Job[]): void {
    if (this.entries.length === 0 && jobs.length > 0) requestAnimationFrame(this.frame);
    this.entries = jobs.map((job) => ({ job, seconds: job.hertz ? 1 / job.hertz : 0, runs: 0 }));
  }

  private readonly frame = (): void => {
    requestAnimationFrame(this.frame);
    const began = performance.now();
    if (began - this.lastCall > SLOW_FRAME_MS && this.lastCall === this.lastFrame) this.restUntil = began + REST_MS;
    this.lastCall = began;
    // The editor keeps the game in a hidden frame.
    const isHidden = document.hidden || frameElement?.hasAttribute("hidden") === true;
    if (began < this.restUntil || isHidden || (!this.isFocused && ++this.calls % UNFOCUSED_STRIDE > 0)) return;
    const elapsedMs = began - this.lastFrame;
    this.lastFrame = began;
    for (let index = 0; index < this.entries.length; index++) {
      const entry = this.entries[index];
      const { job } = entry;
      entry.seconds += elapsedMs / 1000;
      if (job.hertz !== undefined && entry.seconds < 1 / job.hertz - SLACK) continue;
      if (job.isNeeded?.() !== false) {
        job.run(entry);
        entry.runs++;
      }
      entry.seconds = 0;
    }
    this.frames++;
    this.frameMs += (elapsedMs - this.frameMs) * SMOOTHING;
    this.scriptMs += (performance.now() - began - this.scriptMs) * SMOOTHING;
  };
}
