/** Handlers run one at a time, each as a call of its own from the server, so that each can fail alone. */
import type { Cancel } from "holm";
import { callback } from "./checks";

/** A handler that runs away this often is switched off. */
const MOST_RUNAWAYS = 3;
const MOST_HANDLERS = 10_000;

type Handler = (...args: never[]) => unknown;
/** QuickJS knows where each function was written. */
type Located = Handler & { fileName?: string; lineNumber?: number; columnNumber?: number };

export interface Job {
  readonly handler: Handler;
  isCancelled: boolean;
}

let queue: (Job | unknown[])[] = [];
let next = 0;
let current: Job | undefined;
let undoSteps: (() => void)[] = [];
const runaways = new WeakMap<Handler, number>();

/** Set while a change to shared data runs. It may run again, so it must do nothing else. */
export const restraint: { only: object | undefined } = { only: undefined };

export class Listeners<Args extends unknown[]> {
  private jobs: Job[] = [];

  add(handler: (...args: Args) => unknown): Cancel {
    if (this.jobs.length >= MOST_HANDLERS) throw new RangeError(`an event can have ${MOST_HANDLERS} handlers at most`);
    const job = { handler: callback(handler) as unknown as Handler, isCancelled: false };
    this.jobs.push(job);
    return () => {
      job.isCancelled = true;
      this.jobs = this.jobs.filter((other) => other !== job);
    };
  }

  emit(args: Args): void {
    for (let index = 0; index < this.jobs.length; index++) queue.push(this.jobs[index], args);
  }
}

export function enqueue(job: Job): void {
  queue.push(job, []);
}

export function runNext(): void {
  current = queue[next] as Job | undefined;
  if (!current) return;
  const args = queue[next + 1] as never[];
  next += 2;
  if (next === queue.length) {
    queue = [];
    next = 0;
  }
  if (!current.isCancelled) current.handler(...args);
}

export function hasJobs(): boolean {
  return queue.length > 0;
}

/** From here on, a failure undoes only what comes after. */
export function keepChanges(): void {
  if (undoSteps.length > 0) undoSteps = [];
}

export function onFailure(undo: () => void): void {
  undoSteps.push(undo);
}

/** Undoes a function's changes to saved data if it throws. */
export function attempt<Result>(work: () => Result): Result {
  const mark = undoSteps.length;
  try {
    return work();
  } catch (error) {
    while (undoSteps.length > mark) undoSteps.pop()?.();
    throw error;
  }
}

/** Cleans up after the handler that failed. Returns where it was written, and whether it is now switched off. */
export function recover(hasRunAway: boolean): [string, number, number, boolean] {
  restraint.only = undefined;
  while (undoSteps.length > 0) undoSteps.pop()?.();
  if (!current) return ["", 0, 0, false];
  const { fileName = "", lineNumber = 0, columnNumber = 0 } = current.handler as Located;
  const count = (runaways.get(current.handler) ?? 0) + Number(hasRunAway);
  runaways.set(current.handler, count);
  const isSwitchedOff = hasRunAway && count >= MOST_RUNAWAYS;
  current.isCancelled ||= isSwitchedOff;
  return [fileName, lineNumber, columnNumber, isSwitchedOff];
}

export function assertUnrestrained(): void {
  if (restraint.only) throw new Error("the function given to `update` may run again, so it must change only its data");
}
