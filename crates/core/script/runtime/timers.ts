/** The handlers of timers. `src/timers.rs` says when each is due. */
import type { Cancel } from "holm";
import { callback, number } from "./checks";
import { assertUnrestrained, enqueue, type Job } from "./jobs";
import { catalogue, native } from "./native";
import { Wait } from "./promises";

interface Timer extends Job {
  repeats: boolean;
}

const timers = new Map<number, Timer>();
let count = 0;

export function after(seconds: number, handler: () => unknown): Cancel {
  return start(seconds, handler, false);
}

export function every(seconds: number, handler: () => unknown): Cancel {
  return start(seconds, handler, true);
}

export function wait(seconds: number): Promise<void> {
  let waiting: Wait<void> | undefined;
  const cancel = after(seconds, () => waiting?.succeed());
  waiting = Wait.ofHandler(false);
  waiting.onEnd = cancel;
  return waiting.promise;
}

export function enqueueTimer(id: number): void {
  const timer = timers.get(id);
  if (!timer || timer.isCancelled || !timer.repeats) clear(id);
  if (timer) enqueue(timer);
}

function start(seconds: number, handler: () => unknown, repeats: boolean): Cancel {
  assertUnrestrained();
  const ticks = Math.max(number(seconds, "the time", 0) * catalogue.tickRate, 1);
  const [id, timer] = [++count, { handler: callback(handler), isCancelled: false, repeats }];
  native.setTimer(id, ticks, repeats);
  timers.set(id, timer);
  return () => {
    timer.isCancelled = true;
    if (timers.has(id)) clear(id);
  };
}

function clear(id: number): void {
  native.clearTimer(id);
  timers.delete(id);
}
