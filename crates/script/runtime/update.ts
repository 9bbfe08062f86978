/**
 * Data that several maps change. The function given to `update` runs on the version that this map has. If another map
 * has changed that by the time that the handler's transaction commits, the server has the function run again.
 */
import "./lists";
import { callback } from "./checks";
import { assertUnrestrained, beginCall, state } from "./jobs";
import { native } from "./native";
import { findWait, noteOrigin, Wait } from "./promises";
import type { Shape } from "./shapes";
import { type Document, openDocument } from "./views";

/** The functions of the updates that have yet to be decided. */
const functions = new WeakMap<object, () => void>();

export class SharedDocument implements Document {
  readonly data: object;

  /** `name` is what the author calls it. */
  constructor(
    readonly key: string,
    shape: Shape,
    private readonly name: string,
  ) {
    this.data = openDocument(this, key, shape, `${name}.data`);
  }

  update<Result>(change: (data: never) => Result): Promise<Result> {
    assertUnrestrained();
    callback(change);
    const wait = new Wait<Result>();
    const run = (): void => this.run(change, wait);
    functions.set(wait, run);
    if (native.addUpdate(wait.id, this.key)) run();
    else noteOrigin(wait);
    return wait.promise;
  }

  assertWritable(): void {
    if (state.updating === this.key) return;
    throw new TypeError(`other maps share ${this.name}.data: change it in ${this.name}.update((data) => { … })`);
  }

  private run<Result>(change: (data: never) => Result, wait: Wait<Result>): void {
    let hasThrown = false;
    state.updating = this.key;
    state.epoch++;
    try {
      wait.result = change(this.data as never);
      if (wait.result instanceof Promise) throw new TypeError("the function given to `update` cannot be async");
    } catch (error) {
      wait.result = error;
      hasThrown = true;
    }
    state.updating = undefined;
    state.epoch++;
    try {
      native.endUpdate(hasThrown);
    } catch (stopped) {
      // The function was stopped, and its own error says where.
      throw hasThrown ? wait.result : stopped;
    }
  }
}

/** The server calls this. */
export function runAgain(id: number): void {
  beginCall(undefined);
  (functions.get(findWait(id) as object) as () => void)();
}
