/** `structuredClone`. Saved data is cloned like any other object, and the copy is plain. */

const ERRORS: Record<string, ErrorConstructor> = {
  EvalError,
  RangeError,
  ReferenceError,
  SyntaxError,
  TypeError,
  URIError,
};
type Viewer = new (buffer: ArrayBuffer, offset: number, length: number) => object;

export function structuredClone<T>(value: T): T {
  return clone(value, new Map()) as T;
}

function clone(value: unknown, copies: Map<object, object>): unknown {
  if (typeof value === "function" || typeof value === "symbol") throw uncloneable(`a ${typeof value}`);
  if (typeof value !== "object" || value === null) return value;
  const known = copies.get(value);
  if (known) return known;
  const whole = cloneWhole(value, copies);
  const copy = whole ?? emptyLike(value);
  copies.set(value, copy);
  if (whole) return copy;
  if (value instanceof Map) {
    for (const [key, item] of value) (copy as Map<unknown, unknown>).set(clone(key, copies), clone(item, copies));
  } else if (value instanceof Set) {
    for (const item of value) (copy as Set<unknown>).add(clone(item, copies));
  } else {
    for (const [key, item] of Object.entries(value)) {
      // Assigning to a key called `__proto__` would set the prototype.
      Object.defineProperty(copy, key, {
        value: clone(item, copies),
        writable: true,
        enumerable: true,
        configurable: true,
      });
    }
  }
  return copy;
}

/** Returns undefined for an object whose parts must be cloned one by one. */
function cloneWhole(value: object, copies: Map<object, object>): object | undefined {
  if (value instanceof Date) return new Date(value.getTime());
  if (value instanceof RegExp) return new RegExp(value.source, value.flags);
  if (value instanceof ArrayBuffer) return value.slice(0);
  if (value instanceof Number || value instanceof String || value instanceof Boolean) return Object(value.valueOf());
  if (value instanceof Error) {
    const options = "cause" in value ? { cause: clone(value.cause, copies) } : undefined;
    return new (Object.hasOwn(ERRORS, value.name) ? ERRORS[value.name] : Error)(value.message, options);
  }
  if (!ArrayBuffer.isView(value)) return undefined;
  const length = value instanceof DataView ? value.byteLength : (value as Uint8Array).length;
  return new (value.constructor as Viewer)(clone(value.buffer, copies) as ArrayBuffer, value.byteOffset, length);
}

function emptyLike(value: object): object {
  if (value instanceof Promise || value instanceof WeakMap || value instanceof WeakSet)
    throw uncloneable(`a ${value.constructor.name}`);
  if ("kindIndex" in value && "handle" in value) throw uncloneable("an entity");
  if (Array.isArray(value)) return new Array(value.length);
  return value instanceof Map ? new Map() : value instanceof Set ? new Set() : {};
}

function uncloneable(what: string): Error {
  return Object.assign(new Error(`${what} cannot be cloned`), { name: "DataCloneError" });
}
