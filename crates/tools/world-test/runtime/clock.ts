import { request } from "./bridge";

/** Each is called after every tick, until it returns true. */
let watchers: (() => boolean)[] = [];

export function now(): number {
  return request("seconds");
}

export function tick(): void {
  const due = watchers;
  watchers = [];
  watchers.push(...due.filter((watcher) => !watcher()));
}

/** `complain` says what had not happened when the time was up. */
export function until<T>(condition: () => T, seconds: number, complain: () => string): Promise<NonNullable<T>> {
  // The error is made now, so that its stack points at the line of the test that waits.
  const [error, deadline] = [new Error(), now() + seconds];
  return new Promise((resolve, reject) => {
    function watch(): boolean {
      try {
        const result = condition();
        if (result) resolve(result);
        else if (now() >= deadline) reject(Object.assign(error, { message: complain() }));
        else return false;
      } catch (thrown) {
        reject(thrown instanceof Refusal ? Object.assign(error, { message: thrown.message }) : thrown);
      }
      return true;
    }
    if (!watch()) watchers.push(watch);
  });
}

export async function wait(seconds: number): Promise<void> {
  const end = now() + seconds - 1e-9;
  await until(() => now() >= end, Number.POSITIVE_INFINITY, String);
}

/** Thrown by a condition that can never come true. */
export class Refusal extends Error {}
