/** The view of a saved list. Its methods that move items do so in one step, where the language's own would move each. */
import { state } from "./jobs";
import { native } from "./native";
import { initial, type Shape } from "./shapes";
import { encode, HANDLER, handlerOf, isScalar, makers, View } from "./views";

const MOST_ITEMS = 100_000;
/** The steps that a handler is allowed for one item pay for this many of a sort's comparisons, even in an unlucky order. */
const COMPARISONS_PER_ALLOWANCE = 6;
const ARRAY_TARGET: unknown[] = [];

type ListShape = Shape & { type: "list" };
type Method = (this: unknown, ...args: never[]) => unknown;

/** Returns -1 for a key that is no index. */
function indexOf(key: string | symbol): number {
  if (typeof key === "symbol") return -1;
  const index = +key >>> 0;
  return `${index}` === key ? index : -1;
}

class ListView extends View {
  declare readonly shape: ListShape;
  private knownLength = 0;
  private epoch = -1;

  get length(): number {
    if (this.epoch !== state.epoch) this.knownLength = native.length(this.cursor);
    this.epoch = state.epoch;
    return this.knownLength;
  }

  get(target: object, key: string | symbol): unknown {
    if (key === "length") return this.length;
    const index = indexOf(key);
    if (index >= 0) return this.at(index);
    return key === HANDLER ? this : (METHODS.get(key) ?? Reflect.get(target, key));
  }

  set(_: object, key: string | symbol, value: unknown): boolean {
    const [index, length] = [indexOf(key), this.length];
    if (key === "length") this.resize(value as number);
    else if (index < 0) throw new TypeError(`${this.path} is a list, so it has no field \`${String(key)}\``);
    else if (index <= length) this.replace(index, index + 1, [value]);
    else this.replace(length, length, [...this.padding(index + 1, index - length), value]);
    return true;
  }

  /** A saved list has no holes, so the item goes back to its default. */
  deleteProperty(_: object, key: string | symbol): boolean {
    const index = indexOf(key);
    if (index >= 0 && index < this.length) this.replace(index, index + 1, [initial(this.shape.of)]);
    return key !== "length";
  }

  has(target: object, key: string | symbol): boolean {
    const index = indexOf(key);
    return index >= 0 ? index < this.length : key in target;
  }

  ownKeys(): string[] {
    return [...Array.from({ length: this.length }, (_, index) => `${index}`), "length"];
  }

  getOwnPropertyDescriptor(_: object, key: string | symbol): PropertyDescriptor | undefined {
    if (key === "length") return { value: this.length, writable: true, enumerable: false, configurable: false };
    const index = indexOf(key);
    if (index < 0 || index >= this.length) return undefined;
    return { value: this.at(index), writable: true, enumerable: true, configurable: true };
  }

  /** The items from one index up to another, as an ordinary array. */
  items(from = 0, to = this.length): unknown[] {
    const items = [];
    for (let index = from; index < to; index++) items.push(this.at(index));
    return items;
  }

  /** Returns the items that it takes out. */
  take(from: number, to: number, added: unknown[]): unknown[] {
    const taken = this.items(from, to);
    this.replace(from, to, added, taken);
    return taken;
  }

  replace(from: number, to: number, items: unknown[], taken: unknown[] = []): void {
    const [json, parts] = encode(this.shape, items, this.path);
    this.document.assertWritable();
    if (!isScalar(this.shape.of)) for (const item of taken) native.detach((handlerOf(item) as View).cursor);
    state.epoch++;
    try {
      native.splice(this.cursor, from, to, json, parts);
    } catch (error) {
      // The splice failed, so the detached items are read again, which reattaches their views to the list.
      this.items(from, from + taken.length);
      throw error;
    }
  }

  protected get target(): object {
    return ARRAY_TARGET;
  }

  private at(index: number): unknown {
    const [found, shape] = [native.getItem(this.cursor, index), this.shape.of];
    if (found === undefined || isScalar(shape)) return found;
    const known = this.knownChild(found as number);
    if (known && native.moveTo((handlerOf(known) as View).cursor, index)) return known;
    return this.addChild(known ? undefined : (found as number), shape, native.openItem(this.cursor, index), index);
  }

  private resize(length: number): void {
    const before = this.length;
    this.replace(Math.min(length, before), before, this.padding(length, length - before));
  }

  private padding(length: number, count: number): unknown[] {
    if (!(Number.isInteger(length) && length >= 0 && length <= MOST_ITEMS)) {
      throw new RangeError(`a saved list holds 0 to ${MOST_ITEMS} items, not ${length}`);
    }
    return Array(Math.max(count, 0)).fill(initial(this.shape.of));
  }
}

/** An index as the methods of arrays take it, which counts from the end if it is negative. */
function clamp(given: unknown, length: number): number {
  const index = Math.trunc(Number(given)) || 0;
  return index < 0 ? Math.max(length + index, 0) : Math.min(index, length);
}

const OWN_METHODS: Record<string, (list: ListView, args: unknown[], view: unknown) => unknown> = {
  push(list, items) {
    list.replace(list.length, list.length, items);
    return list.length;
  },
  unshift(list, items) {
    list.replace(0, 0, items);
    return list.length;
  },
  pop: (list) => list.take(Math.max(list.length - 1, 0), list.length, [])[0],
  shift: (list) => list.take(0, Math.min(list.length, 1), [])[0],
  splice(list, args) {
    const from = clamp(args[0], list.length);
    const asked = args.length === 1 ? list.length : Math.max(Math.trunc(Number(args[1])) || 0, 0);
    return list.take(from, Math.min(from + asked, list.length), args.slice(2));
  },
  sort(list, [compare], view) {
    // Each item is compared about log2(n) times, and twice as often in an unlucky order.
    native.allowFor(Math.ceil((list.length * Math.log2(list.length + 1)) / COMPARISONS_PER_ALLOWANCE));
    list.replace(0, list.length, list.items().sort(compare as never));
    return view;
  },
  reverse(list, _, view) {
    list.replace(0, list.length, list.items().reverse());
    return view;
  },
};

const METHODS = new Map<string | symbol, Method>(
  Object.entries(OWN_METHODS).map(([name, own]) => {
    function method(this: unknown, ...args: unknown[]): unknown {
      const list = handlerOf(this);
      return list instanceof ListView ? own(list, args, this) : Reflect.apply(Reflect.get([], name), this, args);
    }
    return [name, method];
  }),
);

makers.list = (...args) => new ListView(...args);
