/** The promises that Holm gives a script, and the change to `then` that makes each continuation a job of its own. */
import type { Outcome, ServerRequest } from "./generated/calls";
import { assertUnrestrained, currentTask, enqueueContinuation, isRunning, soon, state } from "./jobs";
import { ask, native } from "./native";
import type { Query } from "./queries";

const MOST_QUERIES = 10_000;
/** What to do if a transaction is undone is kept for this many of the newest that have asked. */
const MOST_UNDO_LISTS = 2000;

/** The error that ends a cancelled wait. It runs `finally` blocks on its way out of a handler, and is not reported. */
export class Cancellation extends Error {
  override readonly name = "Cancellation";
  readonly isCancellation = true;
}

const open = new Map<number, Wait<unknown>>();
const undoLists = new Map<number, (() => void)[]>();
let count = 0;
let queries = 0;

/** Something that a handler waits for. It ends once. */
export class Wait<Result> {
  readonly id = ++count;
  readonly promise: Promise<Result>;
  /** For an `update`, this holds what its function last returned or threw. */
  result: unknown;
  /** Called when it ends, in whatever way. */
  onEnd: (() => void) | undefined;
  private resolve!: (result: Result) => void;
  private reject!: (error: unknown) => void;

  constructor() {
    this.promise = new Promise((resolve, reject) => {
      this.resolve = resolve;
      this.reject = reject;
    });
    open.set(this.id, this as Wait<unknown>);
  }

  /** Creates a wait that is cancelled if the running handler is undone: always if `isEffect`, else if it changed saved data. */
  static ofHandler<Result>(isEffect: boolean): Wait<Result> {
    const wait = new Wait<Result>();
    native.addPromise(wait.id, isEffect);
    return wait;
  }

  succeed(result: Result): void {
    if (this.close()) this.resolve(result);
  }

  fail(error: unknown): void {
    if (this.close()) this.reject(error);
  }

  cancel(why: string): void {
    this.fail(new Cancellation(why));
  }

  /** Ends it in a job of its own, unless its subject has gone by then. */
  succeedSoon(result: Result, subject: { whyGone(): string | undefined }): void {
    const handler = (): void => {
      const why = subject.whyGone();
      if (why === undefined) this.succeed(result);
      else this.cancel(why);
    };
    soon(handler);
  }

  private close(): boolean {
    if (!open.delete(this.id)) return false;
    this.onEnd?.();
    return true;
  }
}

export function findWait(id: number): Wait<unknown> | undefined {
  return open.get(id);
}

/** Ends a wait as the server says. */
export function settle(id: number, outcome: Outcome, text: string): void {
  for (const undo of undoLists.get(id)?.reverse() ?? []) soon(undo);
  undoLists.delete(id);
  const wait = open.get(id);
  if (!wait) return;
  const handler = (): void => {
    if (outcome === "committed") wait.succeed(wait.result);
    else if (outcome === "threw") wait.fail(wait.result);
    else if (outcome === "cancelled") wait.cancel(text);
    else if (outcome === "answered") wait.succeed(JSON.parse(text, freeze) ?? undefined);
    else wait.fail(Object.assign(origins.get(wait) ?? new Error(), { message: text }));
  };
  soon(handler);
}

/** Has a function run, in a job of its own, if the running transaction is undone. The last that was given runs first. */
export function onUndo(undo: () => void): void {
  if (state.undoList === undefined) {
    state.undoList = [];
    undoLists.set(++count, state.undoList);
    native.addPromise(count, true);
    if (undoLists.size > MOST_UNDO_LISTS) undoLists.delete(undoLists.keys().next().value as number);
  }
  state.undoList.push(undo);
}

/** An error that is made when a wait starts points at the author's line. */
const origins = new WeakMap<object, Error>();

export function noteOrigin(wait: object): void {
  origins.set(wait, new Error());
}

export function query<Answer>(asked: Query): Promise<Answer> {
  const wait = waitForServer<Answer>();
  ask({ query: { promise: wait.id, query: asked } });
  return wait.promise;
}

export function request<Answer>(asked: ServerRequest): Promise<Answer> {
  const wait = waitForServer<Answer>();
  ask({ server: { promise: wait.id, request: asked } });
  return wait.promise;
}

/** Makes a request that has no answer. */
export function tell(asked: ServerRequest): void {
  assertUnrestrained();
  ask({ server: { promise: null, request: asked } });
}

function waitForServer<Answer>(): Wait<Answer> {
  assertUnrestrained();
  if (queries >= MOST_QUERIES) throw new RangeError(`a map can wait for ${MOST_QUERIES} reads and requests at most`);
  const wait = Wait.ofHandler<Answer>(true);
  queries++;
  wait.onEnd = () => queries--;
  noteOrigin(wait);
  return wait;
}

/** An answer is a copy, so a change to it would be lost. Freezing it makes such a change an error instead. */
function freeze(_: string, value: unknown): unknown {
  return Object.freeze(value);
}

type Callback = ((value: unknown) => unknown) | null | undefined;
const nativeThen = Promise.prototype.then;

function then(this: Promise<unknown>, onValue?: Callback, onError?: Callback): Promise<unknown> {
  const task = currentTask();
  return new Promise((resolve, reject) => {
    function resume(callback: Callback, pass: (value: unknown) => void, value: unknown): void {
      try {
        if (typeof callback === "function") resolve(callback(value));
        else pass(value);
      } catch (error) {
        reject(error);
      }
    }
    nativeThen.call(
      this,
      (value) => enqueueContinuation(task, () => resume(onValue, resolve, value)),
      (error) => {
        // An error on its way out of a handler stays in the transaction that threw it, which is undone if nothing catches it.
        if (isRunning(task)) resume(onError, reject, error);
        else enqueueContinuation(task, () => resume(onError, reject, error));
      },
    );
  });
}

/** Replaces `Promise.prototype.finally`, which would end the transaction between an error and its rethrow. */
function lastly(this: Promise<unknown>, always?: (() => unknown) | null): Promise<unknown> {
  const after = (next: () => unknown): unknown => {
    const result = typeof always === "function" ? always() : undefined;
    return result instanceof Promise ? result.then(next) : next();
  };
  const rethrow = (error: unknown): never => {
    throw error;
  };
  return this.then(
    (value) => after(() => value),
    (error) => after(() => rethrow(error)),
  );
}

/** Call before any of the world's code runs. */
export function scheduleContinuations(): void {
  // biome-ignore lint/suspicious/noThenProperty: this replaces the language's own
  Object.defineProperties(Promise.prototype, { then: { value: then }, finally: { value: lastly } });
  // The compiler puts this round whatever follows an `await`.
  Object.defineProperty(globalThis, "holmAwait", { value: (value: unknown) => Promise.resolve(value).then() });
}
