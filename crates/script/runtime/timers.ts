/** The one scheduler. It counts the map's ticks, so it slows and sleeps with the map. */
import type { Cancel } from "holm";
import { callback, number } from "./checks";
import { assertUnrestrained, enqueue, type Job } from "./jobs";
import { catalogue, native } from "./native";

const MOST_TIMERS = 100_000;

interface Timer extends Job {
  /** In ticks, with a fraction, so that a repeating timer does not drift. */
  due: number;
  period: number | undefined;
  /** Timers that are due together run in the order in which they were set. */
  order: number;
}

/** A binary heap. Cancelled timers stay in it until they are due, or it is full. */
let heap: Timer[] = [];
let count = 0;

export function after(seconds: number, handler: () => unknown): Cancel {
  return start(seconds, handler, false);
}

export function every(seconds: number, handler: () => unknown): Cancel {
  return start(seconds, handler, true);
}

export function wait(seconds: number): Promise<void> {
  number(seconds, "the time", 0);
  return new Promise((resolve) => after(seconds, resolve));
}

export function enqueueDueTimers(): void {
  const now = native.ticks();
  while (heap.length > 0 && dueTick(heap[0]) <= now) {
    const timer = pop();
    if (timer.isCancelled) continue;
    enqueue(timer);
    if (timer.period === undefined) continue;
    timer.due += timer.period;
    push(timer);
  }
  native.wakeAt(heap.length > 0 ? dueTick(heap[0]) : Number.POSITIVE_INFINITY);
}

function start(seconds: number, handler: () => unknown, repeats: boolean): Cancel {
  assertUnrestrained();
  const ticks = Math.max(number(seconds, "the time", 0) * catalogue.tickRate, 1);
  // A sorted list is a heap.
  if (heap.length >= MOST_TIMERS) heap = heap.filter((timer) => !timer.isCancelled).sort(compare);
  if (heap.length >= MOST_TIMERS) throw new RangeError(`a map can have ${MOST_TIMERS} timers at most`);
  const [due, period] = [native.ticks() + ticks, repeats ? ticks : undefined];
  const timer = { handler: callback(handler), isCancelled: false, due, period, order: count++ };
  push(timer);
  native.wakeAt(dueTick(heap[0]));
  return () => {
    timer.isCancelled = true;
  };
}

function dueTick(timer: Timer): number {
  return Math.ceil(timer.due - 1e-6);
}

function compare(a: Timer, b: Timer): number {
  return a.due - b.due || a.order - b.order;
}

function push(timer: Timer): void {
  let index = heap.length;
  for (; index > 0 && compare(timer, heap[(index - 1) >> 1]) < 0; index = (index - 1) >> 1) {
    heap[index] = heap[(index - 1) >> 1];
  }
  heap[index] = timer;
}

function pop(): Timer {
  const [first, last] = [heap[0], heap.pop() as Timer];
  let index = 0;
  for (let child = 1; child < heap.length; index = child, child = 2 * child + 1) {
    if (child + 1 < heap.length && compare(heap[child + 1], heap[child]) < 0) child++;
    if (compare(last, heap[child]) <= 0) break;
    heap[index] = heap[child];
  }
  if (heap.length > 0) heap[index] = last;
  return first;
}
