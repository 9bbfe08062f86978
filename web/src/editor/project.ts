import { signal } from "@preact/signals";
import type { BuiltMap, FileChange, Op, ProblemInfo, Step, ToPage } from "../generated/editor";
import type { Connection } from "./connection";
import { type Formats, isTable, type Table, tableOr } from "./format";

/** The id under which a file's other keys are kept among its things. */
const REST = "";
/** Where players arrive is a key of its map, but is shown and moved as a thing. */
export const START = "start";

export interface Thing {
  id: string;
  list: string;
  value: Table;
}

export class Doc {
  /** As they are shown, which is with the edits that the server has yet to answer. */
  readonly things = new Map<string, Thing>();
  readonly saved = new Map<string, Thing>();
  rest: Table = {};
  error: string | null = null;
  exists = false;
}

/** What is in the world's files, and this page's edits to them. */
export class Project {
  readonly docs = new Map<string, Doc>();
  /** It grows whenever a document changes. */
  readonly revision = signal(0);
  readonly formats = signal<Formats | undefined>(undefined);
  readonly examples = signal<[string, string][]>([]);
  readonly files = signal<Record<string, string>>({});
  readonly problems = signal<ProblemInfo[]>([]);
  readonly built = signal<Record<string, BuiltMap>>({});
  readonly history = signal<{ undo: string | null; redo: string | null }>({ undo: null, redo: null });
  /** The edits that could not be saved, which are kept until the author has decided. */
  readonly failures = signal<{ error: string; retry?: () => void }[]>([]);
  readonly isLoaded = signal(false);
  private readonly pending = new Set<Map<string, Map<string, Op[]>>>();
  private readonly listeners: ((file: string, ids: string[]) => void)[] = [];
  private count = 0;

  constructor(private readonly connection: Connection) {
    connection.listen((message) => this.receive(message));
  }

  get worldFile(): string {
    return Object.keys(this.files.value).find((file) => /^world\.toml$/i.test(file)) ?? "world.toml";
  }

  get world(): Table {
    return this.doc(this.worldFile).rest;
  }

  doc(file: string): Doc {
    if (!this.docs.has(file)) this.docs.set(file, new Doc());
    return this.docs.get(file) as Doc;
  }

  /** Lists the TOML files of a folder, such as `maps`. */
  filesIn(folder: string): string[] {
    return Object.keys(this.files.value).filter((file) => new RegExp(`^${folder}/[^/]+\\.toml$`, "i").test(file));
  }

  /** Among the ids, the empty one stands for the file's other keys. */
  listen(listener: (file: string, ids: string[]) => void): void {
    this.listeners.push(listener);
  }

  newId(): string {
    return `${this.connection.id}-${++this.count}`;
  }

  /** It shows at once, and resolves to whether it has been saved. */
  edit(label: string, ops: Op[]): Promise<boolean> {
    if (ops.length === 0) return Promise.resolve(true);
    const byFile = new Map<string, Map<string, Op[]>>();
    for (const op of ops) {
      if (!("thing" in op)) continue;
      const byThing = byFile.get(op.file) ?? new Map<string, Op[]>();
      byFile.set(op.file, byThing.set(op.thing ?? REST, [...(byThing.get(op.thing ?? REST) ?? []), op]));
    }
    const showAll = (): void => {
      for (const [file, byThing] of byFile) this.show(file, [...byThing.keys()]);
    };
    this.pending.add(byFile);
    showAll();
    return new Promise((resolve) =>
      this.connection.request({ type: "edit", label, ops }, (error) => {
        this.pending.delete(byFile);
        showAll();
        if (error) this.fail(`“${label}” was not saved. ${error}`, () => void this.edit(label, ops));
        resolve(!error);
      }),
    );
  }

  step(type: "undo" | "redo"): void {
    this.connection.request({ type }, (error) => error && this.fail(error));
  }

  fail(error: string, retry?: () => void): void {
    this.failures.value = [...this.failures.value.filter((it) => it.retry || it.error !== error), { error, retry }];
  }

  private receive(message: ToPage): void {
    if (message.type === "welcome") [this.formats.value, this.examples.value] = [message.formats, message.examples];
    else if (message.type === "files") this.files.value = message.files;
    else if (message.type === "built") [this.problems.value, this.built.value] = [message.problems, message.maps];
    else if (message.type === "changed") this.takeUp(message);
    else if (message.type === "done") [this.history.value, this.isLoaded.value] = [message, true];
  }

  private takeUp({ file, isWhole, things, rest, error }: FileChange): void {
    const [doc, ids] = [this.doc(file), new Set<string>()];
    const gone = new Set(isWhole ? doc.saved.keys() : []);
    for (const { id, list, value } of rest || isWhole
      ? [...things, { id: REST, list: REST, value: rest ?? {} }]
      : things) {
      if (!value) gone.add(id);
      else gone.delete(id);
      if (!value || JSON.stringify(doc.saved.get(id)?.value) === JSON.stringify(value)) continue;
      doc.saved.set(id, { id, list, value });
      ids.add(id);
    }
    for (const id of gone) doc.saved.delete(id);
    doc.error = error;
    if (isWhole) doc.exists = rest !== null || error !== null;
    this.show(file, [...ids, ...gone]);
  }

  private show(file: string, ids: string[]): void {
    const doc = this.doc(file);
    for (const id of ids) {
      let thing = doc.saved.get(id);
      for (const edit of this.pending) for (const op of edit.get(file)?.get(id) ?? []) thing = applied(thing, op);
      if (id === REST) doc.rest = thing?.value ?? {};
      else if (thing) doc.things.set(id, thing);
      else doc.things.delete(id);
    }
    const hasStart = /^maps\//i.test(file) && typeof doc.rest.start !== "string";
    if (hasStart) doc.things.set(START, { id: START, list: START, value: tableOr(doc.rest.start) });
    else doc.things.delete(START);
    for (const listener of this.listeners) listener(file, ids.includes(REST) ? [...ids, START] : ids);
    this.revision.value++;
  }
}

export function setOp(file: string, thing: string | null, path: Step[], value: unknown): Op {
  const place = thing === START ? { thing: null, path: [START, ...path] } : { thing, path };
  return { type: "set", file, ...place, value: value ?? null };
}

function applied(thing: Thing | undefined, op: Op): Thing | undefined {
  if (op.type === "add") return { id: op.thing, list: op.list, value: op.value };
  if (op.type !== "set" || !thing) return undefined;
  return { ...thing, value: withValue(thing.value, op.path, op.value) as Table };
}

function withValue(whole: unknown, [step, ...rest]: Step[], value: unknown): unknown {
  if (step === undefined) return value;
  const isRemoved = rest.length === 0 && value === null;
  if (typeof step === "number") {
    const items = Array.isArray(whole) ? whole : [];
    return items.toSpliced(step, 1, ...(isRemoved ? [] : [withValue(items[step], rest, value)]));
  }
  const table = { ...(isTable(whole) ? whole : {}) };
  if (isRemoved) delete table[step];
  else table[step] = withValue(table[step], rest, value);
  return table;
}
