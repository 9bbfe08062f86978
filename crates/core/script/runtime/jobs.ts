/**
 * Handlers run one at a time, each as a call of its own from the server, so that each is a transaction and can fail
 * alone. So does each continuation, which is the part of a handler that follows an `await` or is given to `then`.
 */
import type { Cancel } from "holm";
import { callback } from "./checks";
import { native } from "./native";

/** A handler that exceeds its budget this many times is switched off. */
const MOST_RUNAWAYS = 3;
const MOST_HANDLERS = 10_000;

type Handler = (...args: never[]) => unknown;
/** QuickJS knows where each function was written. */
type Located = Handler & { fileName?: string; lineNumber?: number; columnNumber?: number };

export interface Job {
  readonly handler: Handler;
  isCancelled: boolean;
}

/** One call of a handler, with all its continuations. */
export interface Task {
  readonly job: Job | undefined;
  /** The steps that the task has used in this round. Continuations that follow each other at once share one budget. */
  steps: number;
  round: number;
  isStopped: boolean;
}

/** Each change is a single statement, so a script that is stopped cannot leave it broken. */
class Queue<Item> {
  private items: (Item | undefined)[] = [];
  private next = 0;

  get isEmpty(): boolean {
    return this.next >= this.items.length;
  }

  push(item: Item): void {
    this.items.push(item);
  }

  shift(): Item | undefined {
    const item = this.items[this.next];
    if (item === undefined) return undefined;
    this.items[this.next++] = undefined;
    if (this.next === this.items.length) this.items.length = this.next = 0;
    return item;
  }
}

interface Queues {
  jobs: Queue<[Job, unknown[]]>;
  continuations: Queue<[Task, () => void]>;
}

let queues: Queues = { jobs: new Queue(), continuations: new Queue() };
let setAside: Queues | undefined;
let job: Job | undefined;
/** The task of the running handler. It is created only if the handler waits for something. */
let task: Task | undefined;
/** Rises with each handler that starts. */
let round = 0;
const runaways = new WeakMap<Handler, number>();

export const state = {
  /** The key of the document whose `update` function is running. That may run again, so it must do nothing else. */
  updating: undefined as string | undefined,
  /** The key of the player whose `onLeave` handlers are running. */
  leaving: undefined as string | undefined,
  /** The key of the player in whose `onLeave` the running `update` was called. It may change their data after they have gone. */
  updatingFor: undefined as string | undefined,
  /** What is to be done if the running transaction is undone. */
  undoList: undefined as (() => void)[] | undefined,
  /** Rises whenever saved data may have changed, which invalidates the values that views have cached. */
  epoch: 0,
};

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
    for (let index = 0; index < this.jobs.length; index++) queues.jobs.push([this.jobs[index], args]);
  }
}

export function enqueue(job: Job): void {
  queues.jobs.push([job, []]);
}

/** Runs a function as a handler of its own, after those that are waiting. */
export function soon(handler: () => unknown): void {
  enqueue({ handler, isCancelled: false });
}

export function currentTask(): Task {
  task ??= { job, steps: 0, round, isStopped: false };
  return task;
}

export function isRunning(other: Task): boolean {
  return other === task;
}

/** Continuations come before any handler that has yet to start. */
export function enqueueContinuation(of: Task, resume: () => void): void {
  queues.continuations.push([of, resume]);
}

/** Call first in each call from the server. `lastSteps` is what the last handler used. */
export function beginCall(lastSteps: number | undefined): void {
  if (task && lastSteps !== undefined) task.steps = lastSteps;
  task = job = state.updating = state.updatingFor = state.undoList = undefined;
  state.epoch++;
}

export function runNext(): void {
  for (let next = queues.continuations.shift(); next; next = queues.continuations.shift()) {
    if (next[0].isStopped) continue;
    task = next[0];
    job = task.job;
    if (task.round === round) native.carry(task.steps);
    task.round = round;
    next[1]();
    return;
  }
  const next = queues.jobs.shift();
  if (!next || next[0].isCancelled) return;
  round++;
  job = next[0];
  job.handler(...(next[1] as never[]));
}

export function hasJobs(): boolean {
  return !queues.jobs.isEmpty || !queues.continuations.isEmpty;
}

/** Until `restoreQueue`, only the handlers that were given this subject are queued. */
export function setQueueAside(subject: unknown): void {
  const { jobs, continuations } = queues;
  queues = { jobs: new Queue(), continuations: new Queue() };
  setAside = { jobs: new Queue(), continuations };
  for (let next = jobs.shift(); next; next = jobs.shift()) (next[1][0] === subject ? queues : setAside).jobs.push(next);
}

export function restoreQueue(): void {
  const { jobs, continuations } = queues;
  queues = setAside ?? { jobs: new Queue(), continuations: new Queue() };
  setAside = undefined;
  for (let next = jobs.shift(); next; next = jobs.shift()) queues.jobs.push(next);
  for (let next = continuations.shift(); next; next = continuations.shift()) queues.continuations.push(next);
}

/** Cleans up after the running handler has failed. Returns where it was written, and whether it is now switched off. */
export function recover(hasRunAway: boolean): [string, number, number, boolean] {
  if (task) task.isStopped ||= hasRunAway;
  if (!job) return ["", 0, 0, false];
  const { fileName = "", lineNumber = 0, columnNumber = 0 } = job.handler as Located;
  const count = (runaways.get(job.handler) ?? 0) + Number(hasRunAway);
  runaways.set(job.handler, count);
  const isSwitchedOff = hasRunAway && count >= MOST_RUNAWAYS;
  job.isCancelled ||= isSwitchedOff;
  return [fileName, lineNumber, columnNumber, isSwitchedOff];
}

export function assertUnrestrained(): void {
  if (state.updating === undefined) return;
  throw new Error("the function given to `update` may run again, so it must change only its data and that of players");
}
