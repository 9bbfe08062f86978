/** Saved data as a script sees it: views that behave like ordinary objects and arrays. The data itself is in Rust. */
import { text, unknown } from "./checks";
import { state } from "./jobs";
import { type Cursor, native, Weak } from "./native";
import { fieldOf, fit, initial, MOST_KEY_CHARS, type Shape, type Tree } from "./shapes";

/** Reading this key of a view gives its handler. */
export const HANDLER = Symbol("handler");
/** Entries for freed child views are swept once there are this many, or twice as many as the last sweep left. */
const LEAST_CHILDREN_TO_SWEEP = 64;
/** A proxy needs a target, which says only whether it is an array. */
export const OBJECT_TARGET: object = Object.create(null);

export interface Document {
  /** Throws if the document may not be changed now. */
  assertWritable(): void;
}

/** Makes the view of a list. `lists.ts` sets it, since each kind of view holds the other. */
export const makers = {} as { list(...args: ConstructorParameters<typeof ObjectView>): View };

export function handlerOf(value: unknown): View | undefined {
  return typeof value === "object" && value !== null ? (value as { [HANDLER]?: View })[HANDLER] : undefined;
}

export function isScalar(shape: Shape): boolean {
  return shape.type === "number" || shape.type === "text" || shape.type === "flag";
}

export function openDocument(document: Document, key: string, shape: Shape, path: string): object {
  return new ObjectView(document, shape, native.open(key), path).open();
}

export abstract class View implements ProxyHandler<object> {
  /** A script that holds a view gets the same one again. One that it has dropped is freed, so a map keeps no copy of the data. */
  private children: Map<string | number, WeakRef<object>> | undefined;
  private sweepAt = LEAST_CHILDREN_TO_SWEEP;
  protected self!: WeakRef<object>;

  constructor(
    protected readonly document: Document,
    readonly shape: Shape,
    readonly cursor: Cursor,
    protected readonly path: string,
    /** The view that this one is a part of, which must live as long. */
    protected readonly parent?: object,
  ) {}

  open(): object {
    const view = new Proxy(this.target, this);
    this.self = new Weak(view);
    return view;
  }

  defineProperty(): boolean {
    return false;
  }

  preventExtensions(): boolean {
    return false;
  }

  setPrototypeOf(): boolean {
    return false;
  }

  protected abstract get target(): object;

  protected knownChild(name: string | number): object | undefined {
    return this.children?.get(name)?.deref();
  }

  /** Creates the view of a child. A child without a name is not cached. */
  protected addChild(name: string | number | undefined, shape: Shape, cursor: Cursor, key: string | number): object {
    const [path, parent] = [`${this.path}.${key}`, this.self.deref()];
    const handler =
      shape.type === "list"
        ? makers.list(this.document, shape, cursor, path, parent)
        : new ObjectView(this.document, shape, cursor, path, parent);
    const view = handler.open();
    if (name === undefined) return view;
    this.children ??= new Map();
    if (this.children.size >= this.sweepAt) {
      for (const [other, child] of this.children) if (!child.deref()) this.children.delete(other);
      this.sweepAt = Math.max(LEAST_CHILDREN_TO_SWEEP, 2 * this.children.size);
    }
    this.children.set(name, handler.self);
    return view;
  }

  protected forgetChild(name: string): void {
    this.children?.delete(name);
  }
}

/** Checks a value, and returns it as the native functions take it. Saved data within it is passed on, not copied. */
export function encode(shape: Shape, value: unknown, path: string): [string, Cursor[]] {
  const parts: Cursor[] = [];
  const fitted = fit(shape, value, path, (expected, part) => {
    const view = handlerOf(part);
    if (view?.shape === expected) return parts.push(view.cursor) - 1;
    if (Array.isArray(part)) native.allowFor(part.length);
    else if (expected.type === "table" && typeof part === "object" && part) native.allowFor(Object.keys(part).length);
    return undefined;
  });
  return [JSON.stringify(fitted), parts];
}

/** The view of a record or a table. */
export class ObjectView extends View {
  /** The numbers, texts and flags that have been read in this epoch. Sorting reads each many times. */
  private remembered: Tree | undefined;
  private epoch = -1;

  get(_: object, key: string | symbol): unknown {
    if (this.epoch === state.epoch) {
      const value = (this.remembered as Tree)[key as string];
      if (value !== undefined) return value;
    }
    if (typeof key === "symbol") return key === HANDLER ? this : undefined;
    const part = this.partAt(key);
    if (!part) return undefined;
    if (!isScalar(part)) {
      return this.knownChild(key) ?? this.addChild(key, part, native.openField(this.cursor, key.toWellFormed()), key);
    }
    const value = native.getField(this.cursor, key.toWellFormed()) ?? initial(part);
    // A table's values are not cached, since a table may be long and a script may keep its view for ever.
    if (this.shape.type === "table") return value;
    if (this.epoch !== state.epoch) this.remembered = Object.create(null);
    (this.remembered as Tree)[key] = value;
    this.epoch = state.epoch;
    return value;
  }

  set(_: object, name: string | symbol, value: unknown): boolean {
    const key = String(name);
    const part = this.partAt(key);
    if (!part) throw unknown(`field of ${this.path}`, key, this.ownKeys());
    if (part.type === "number" && typeof value === "number" && value >= -1e15 && value <= 1e15)
      this.put(key, `${value}`);
    else this.put(key, ...encode(part, value, `${this.path}.${key}`));
    return true;
  }

  deleteProperty(_: object, key: string | symbol): boolean {
    if (this.shape.type === "record") {
      throw new TypeError(`${this.path}.${String(key)} is declared, so it cannot be deleted`);
    }
    if (typeof key === "string" && key.length <= MOST_KEY_CHARS) this.put(key, undefined);
    return true;
  }

  has(_: object, key: string | symbol): boolean {
    if (typeof key === "symbol" || !this.partAt(key)) return false;
    return this.shape.type === "record" || native.getField(this.cursor, key.toWellFormed()) !== undefined;
  }

  ownKeys(): string[] {
    if (this.shape.type === "record") return Object.keys(this.shape.fields);
    // An ordinary object puts the keys in JavaScript's order, in which whole numbers come first.
    const keys: Tree = Object.create(null);
    for (const key of native.keys(this.cursor)) keys[key] = true;
    return Object.keys(keys);
  }

  getOwnPropertyDescriptor(target: object, key: string | symbol): PropertyDescriptor | undefined {
    if (!this.has(target, key)) return undefined;
    return { value: this.get(target, key), writable: true, enumerable: true, configurable: true };
  }

  protected get target(): object {
    return OBJECT_TARGET;
  }

  private partAt(key: string): Shape | undefined {
    const { shape } = this;
    return shape.type === "record" ? fieldOf(shape, key) : shape.type === "table" ? shape.of : undefined;
  }

  /** Without JSON, the key is removed. */
  private put(name: string, json: string | undefined, parts: Cursor[] = []): void {
    this.document.assertWritable();
    const key = this.shape.type === "table" ? text(name, `a key of ${this.path}`, MOST_KEY_CHARS) : name;
    const replaced = handlerOf(this.knownChild(name));
    if (replaced && json === "0" && parts[0] === replaced.cursor && this.has(OBJECT_TARGET, key)) return;
    if (replaced) native.detach(replaced.cursor);
    this.forgetChild(name);
    state.epoch++;
    native.putField(this.cursor, key, json, parts);
  }
}
