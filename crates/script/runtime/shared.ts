/**
 * Data that several maps change. A change is made here at once and proposed to the server at the end of the tick. If
 * another map got in first, the change is run again on the newer data. So no lock is ever held while a script runs.
 */
import { callback } from "./checks";
import { Document } from "./document";
import { assertUnrestrained, attempt, enqueue, onFailure, restraint } from "./jobs";
import { ask, catalogue } from "./native";
import type { Tree } from "./shapes";

/** `Document` in `src/room.rs`. */
export interface Stored {
  key: string;
  version: number;
  json: string;
}

interface Change {
  run: (data: never) => unknown;
  result: unknown;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

export const sharedByKey = new Map<string, SharedDocument>();

export class SharedDocument extends Document {
  private readonly key: string;
  private version: number;
  /** Not yet accepted. The first `proposed` of them are with the server. */
  private changes: Change[] = [];
  private proposed = 0;
  private isReleased = false;

  constructor(
    private readonly scope: "party" | "map" | "world",
    { key, version, json }: Stored,
  ) {
    super(catalogue.data[scope], `${scope}.data`, json);
    [this.key, this.version] = [key, version];
    sharedByKey.set(key, this);
  }

  update<Result>(run: (data: never) => Result): Promise<Result> {
    assertUnrestrained();
    if (this.isReleased) throw new Error("nobody of this party is in the map any more");
    const result = this.apply(callback(run));
    this.touch();
    return new Promise((resolve, reject) => {
      this.changes.push({ run, result, resolve, reject });
      onFailure(() => this.changes.pop());
    });
  }

  /** The server's answer to a proposal, or news of another map's change. */
  settle({ version, json }: Stored, answer: "accepted" | "refused" | "news"): void {
    if (answer === "news" && (this.proposed > 0 || version <= this.version)) return;
    const accepted = answer === "accepted" ? this.changes.splice(0, this.proposed) : [];
    [this.version, this.proposed] = [version, 0];
    if (answer !== "accepted") {
      this.replace(json);
      for (const change of this.changes.splice(0)) this.redo(change);
    }
    if (this.changes.length > 0) this.touch();
    else if (this.isReleased) this.release();
    for (const change of accepted) enqueue({ handler: () => change.resolve(change.result), isCancelled: false });
  }

  /** It is forgotten once its last changes are in. */
  release(): void {
    this.isReleased = true;
    if (this.changes.length === 0 && sharedByKey.get(this.key) === this) sharedByKey.delete(this.key);
  }

  retain(): this {
    this.isReleased = false;
    return this;
  }

  flush(): void {
    if (this.proposed > 0 || this.changes.length === 0) return;
    this.proposed = this.changes.length;
    ask({ propose: { key: this.key, version: this.version, json: this.json() } });
  }

  assertWritable(): void {
    if (restraint.only === this) return;
    throw new TypeError(`other maps share ${this.scope}.data: change it in ${this.scope}.update((data) => { … })`);
  }

  private redo(change: Change): void {
    try {
      this.changes.push({ ...change, result: this.apply(change.run) });
    } catch (error) {
      enqueue({ handler: () => change.reject(error), isCancelled: false });
    }
  }

  private apply<Result>(run: (data: never) => Result): Result {
    restraint.only = this;
    try {
      return attempt(() => {
        const result = run(this.data as Tree as never);
        if (result instanceof Promise) throw new TypeError("the function given to `update` cannot be async");
        return result;
      });
    } finally {
      restraint.only = undefined;
    }
  }
}
