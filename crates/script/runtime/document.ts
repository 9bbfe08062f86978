/** Saved data as a script sees it: ordinary objects, in which every change is checked and can be undone. */
import { text, unknown } from "./checks";
import { onFailure } from "./jobs";
import { native } from "./native";
import { adopt, fieldOf, fit, initial, MOST_KEY_CHARS, type Shape, type Tree } from "./shapes";

/** Roughly its bytes as JSON. */
const MOST_WEIGHT = 1_000_000;
const MOST_ITEMS = 100_000;

/** Those that have changed in this tick. */
export const changed = new Set<Document>();
/** What each view that a script holds is a view of. */
const viewed = new WeakMap<object, View>();

export abstract class Document {
  readonly data: Tree;
  private readonly root: Tree = Object.create(null);
  private readonly views = new WeakMap<object, Tree>();
  private weight = 0;

  constructor(
    private readonly shape: Shape,
    path: string,
    json: string,
  ) {
    this.replace(json);
    this.data = this.view(shape, this.root, path);
  }

  /** Hands the server what has changed. */
  abstract flush(): void;

  /** Throws if it may not be changed now. */
  abstract assertWritable(): void;

  view(shape: Shape, tree: Tree, path: string, onFirstWrite?: () => void): Tree {
    let view = this.views.get(tree);
    if (!view) {
      const handler = new View(this, shape, tree, path, onFirstWrite);
      view = new Proxy(tree, handler);
      this.views.set(tree, view);
      viewed.set(view, handler);
    }
    return view;
  }

  /** `undefined` deletes. */
  write(tree: Tree, key: string, value: unknown): void {
    const [before, weight] = [tree[key], this.weight];
    const isSameSize = typeof value === "number" && typeof before === "number";
    if (!isSameSize) this.reweigh(weigh(value, key) - weigh(before, key));
    onFailure(() => {
      this.weight = weight;
      put(tree, key, before);
    });
    put(tree, key, value);
    this.touch();
  }

  resize(list: unknown[], length: number, filler: Shape): void {
    if (!(Number.isInteger(length) && length >= 0 && length <= MOST_ITEMS)) {
      throw new RangeError(`a saved list holds 0 to ${MOST_ITEMS} items, not ${length}`);
    }
    const [before, tree] = [list.length, list as unknown as Tree];
    onFailure(() => {
      list.length = before;
    });
    for (let index = before; index < length; index++) this.write(tree, String(index), initial(filler));
    for (let index = length; index < before; index++) this.write(tree, String(index), undefined);
    list.length = length;
  }

  protected touch(): void {
    if (changed.size === 0) native.dirty();
    changed.add(this);
  }

  protected json(): string {
    return JSON.stringify(this.root);
  }

  /** The root stays the same object, since scripts keep hold of it. */
  protected replace(json: string): void {
    for (const key in this.root) delete this.root[key];
    Object.assign(this.root, adopt(this.shape, JSON.parse(json || "{}")));
    this.weight = weigh(this.root, "");
  }

  private reweigh(gain: number): void {
    if (gain > 0 && this.weight + gain > MOST_WEIGHT) throw new RangeError("this saved data would be over 1 MB");
    this.weight += gain;
  }
}

class View implements ProxyHandler<Tree> {
  constructor(
    readonly document: Document,
    readonly shape: Shape,
    readonly tree: Tree,
    private readonly path: string,
    /** For a table's default entry, which is added only when it is first changed. */
    private onFirstWrite: (() => void) | undefined,
  ) {}

  get(tree: Tree, key: string): unknown {
    const value = tree[key];
    if (typeof value !== "object" && (value !== undefined || this.shape.type !== "table")) return value;
    const part = typeof key === "string" ? this.partAt(key) : undefined;
    if (!part) return undefined;
    const addWhole = this.onFirstWrite && ((): void => this.prepare());
    if (value) return this.document.view(part, value as Tree, `${this.path}.${key}`, addWhole);
    const fresh = initial(part);
    if (typeof fresh !== "object") return fresh;
    return this.document.view(part, fresh as Tree, `${this.path}.${key}`, () => this.store(key, fresh));
  }

  set(tree: Tree, key: string, value: unknown): boolean {
    const { shape } = this;
    if (shape.type === "list" && key === "length") {
      this.prepare();
      this.document.resize(tree as unknown as unknown[], value as number, shape.of);
      return true;
    }
    const part = this.partAt(String(key));
    if (!part) throw unknown(`field of ${this.path}`, String(key), this.ownKeys(tree));
    // Moving a part within its document, as sorting does, keeps it the same object.
    const moved = typeof value === "object" && value ? viewed.get(value) : undefined;
    const isPlain = part.type === "number" && typeof value === "number" && value >= -1e15 && value <= 1e15;
    if (isPlain) this.store(key, value);
    else if (shape.type === "list" && moved?.document === this.document && moved.shape === part)
      this.store(key, moved.tree);
    else this.store(key, fit(part, value, `${this.path}.${key}`));
    return true;
  }

  deleteProperty(tree: Tree, key: string): boolean {
    if (this.shape.type === "record") throw new TypeError(`${this.path}.${key} is declared, so it cannot be deleted`);
    this.prepare();
    this.document.write(tree, key, undefined);
    return true;
  }

  ownKeys(tree: Tree): string[] {
    return this.shape.type === "record" ? Object.keys(this.shape.fields) : Object.getOwnPropertyNames(tree);
  }

  getOwnPropertyDescriptor(tree: Tree, key: string): PropertyDescriptor | undefined {
    const descriptor = Object.getOwnPropertyDescriptor(tree, key);
    return descriptor && { ...descriptor, value: this.get(tree, key) };
  }

  defineProperty(): boolean {
    return false;
  }

  preventExtensions(): boolean {
    return false;
  }

  private partAt(key: string): Shape | undefined {
    const { shape } = this;
    if (shape.type === "record") return fieldOf(shape, key);
    return shape.type === "table" || (shape.type === "list" && /^\d+$/.test(key)) ? shape.of : undefined;
  }

  private store(key: string, value: unknown): void {
    const { shape, tree, document } = this;
    this.prepare();
    if (shape.type === "table") text(key, `a key of ${this.path}`, MOST_KEY_CHARS);
    if (shape.type === "list" && Number(key) >= (tree.length as number)) {
      document.resize(tree as unknown as unknown[], Number(key) + 1, shape.of);
    }
    document.write(tree, key, value);
  }

  private prepare(): void {
    this.document.assertWritable();
    if (!this.onFirstWrite) return;
    this.onFirstWrite();
    this.onFirstWrite = undefined;
  }
}

function put(tree: Tree, key: string, value: unknown): void {
  if (value === undefined) delete tree[key];
  else tree[key] = value;
}

function weigh(value: unknown, key: string): number {
  if (value === undefined) return 0;
  let weight = (/^\d+$/.test(key) ? 0 : key.length) + 8 + (typeof value === "string" ? value.length : 0);
  if (typeof value === "object") for (const part in value) weight += weigh((value as Tree)[part], part);
  return weight;
}
