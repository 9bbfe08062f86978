/**
 * Data that several maps change. The function given to `update` runs on the version that this map has. If another map
 * has changed that by the time that the handler's transaction commits, the server has the function run again.
 */
import "./lists";
import { callback } from "./checks";
import { beginCall, state } from "./jobs";
import { native } from "./native";
import { findWait, noteOrigin, Wait } from "./promises";
import type { Shape } from "./shapes";
import { type Document, openDocument } from "./views";

const NESTED = "one `update` cannot be inside another: call both with no `await` between, and they are saved together";
const ASYNC = "the function given to `update` cannot be async: do the waiting before or after it";

/** The functions of the updates that have yet to be decided. */
const functions = new WeakMap<object, () => void>();

export class SharedDocument implements Document {
  readonly data: object;

  /** `name` is what the author calls it. An entry or a player is `isKeyed`, since its `update` takes a key first. */
  constructor(
    readonly key: string,
    shape: Shape,
    private readonly name: string,
    private readonly isKeyed = false,
  ) {
    this.data = openDocument(this, key, shape, `${name}.data`);
  }

  update<Result>(change: (data: never) => Result): Promise<Result> {
    if (state.updating !== undefined) throw new Error(NESTED);
    callback(change);
    if (Object.prototype.toString.call(change) === "[object AsyncFunction]") throw new TypeError(ASYNC);
    const [wait, leaving] = [new Wait<Result>(), state.leaving];
    if (leaving) native.retain(leaving);
    const run = (): void => this.run(change, wait, leaving);
    functions.set(wait, run);
    if (native.addUpdate(wait.id, this.key)) run();
    else noteOrigin(wait);
    return wait.promise;
  }

  assertWritable(): void {
    if (state.updating === this.key) return;
    const [what, key] = this.isKeyed ? [`the data of ${this.name}`, "key, "] : [`${this.name}.data`, ""];
    throw new TypeError(`other maps share ${what}: change it in ${this.name}.update(${key}(data) => { … })`);
  }

  private run<Result>(change: (data: never) => Result, wait: Wait<Result>, leaving: string | undefined): void {
    let hasThrown = false;
    state.updating = this.key;
    state.updatingFor = leaving;
    state.epoch++;
    try {
      wait.result = change(this.data as never);
      if (wait.result instanceof Promise) throw new TypeError(ASYNC);
    } catch (error) {
      wait.result = error;
      hasThrown = true;
    }
    state.updating = state.updatingFor = undefined;
    state.epoch++;
    try {
      native.endUpdate(hasThrown);
    } catch (stopped) {
      // The function was stopped, and its own error says where.
      throw hasThrown ? wait.result : stopped;
    }
  }
}

/** Runs the function of an `update` again. The server calls this. */
export function runAgain(id: number): void {
  beginCall(undefined);
  (functions.get(findWait(id) as object) as () => void)();
}
