import { flag, number, refuse, text, unknown } from "./checks";

/** The type and default of saved data or of a message. `Shape` in `src/shape.rs`. */
export type Shape =
  | { type: "flag" | "number" | "text"; initial: boolean | number | string }
  | { type: "list"; of: Shape; initial: unknown[] }
  | { type: "table"; of: Shape }
  | { type: "record"; fields: Record<string, Shape> };

export type Tree = Record<string, unknown>;

export const MOST_KEY_CHARS = 100;
const MOST_TEXT_CHARS = 10_000;
/** A stored value that no longer fits its declaration is kept under its key with this in front. */
const SET_ASIDE = "was:";

export function fieldOf(shape: Shape & { type: "record" }, key: string): Shape | undefined {
  return Object.hasOwn(shape.fields, key) ? shape.fields[key] : undefined;
}

export function initial(shape: Shape): unknown {
  if (shape.type === "list") return shape.initial.map((item) => fit(shape.of, item, ""));
  return shape.type === "table" || shape.type === "record" ? fit(shape, {}, "") : shape.initial;
}

/** A checked copy, with defaults for what a record leaves out. Objects have no prototype, so any key is safe. */
export function fit(shape: Shape, value: unknown, path: string): unknown {
  switch (shape.type) {
    case "flag":
      return flag(value, path);
    case "number":
      return number(value, path);
    case "text":
      return typeof value === "string" ? text(value, path, MOST_TEXT_CHARS) : refuse(path, "text", value);
    case "list":
      if (!Array.isArray(value)) refuse(path, "a list", value);
      return Array.from(value, (item, index) => fit(shape.of, item, `${path}[${index}]`));
  }
  if (!isTree(value)) refuse(path, "an object", value);
  const copy: Tree = Object.create(null);
  if (shape.type === "record") for (const key in shape.fields) copy[key] = initial(shape.fields[key]);
  for (const [key, item] of Object.entries(value)) {
    const part = shape.type === "table" ? shape.of : fieldOf(shape, key);
    if (part) copy[text(key, `a key of ${path}`, MOST_KEY_CHARS)] = fit(part, item, `${path}.${key}`);
    else if (shape.type === "record") throw unknown(`field of ${path}`, key, Object.keys(shape.fields));
  }
  return copy;
}

/** Stored data as today's declaration would have it. What that does not cover is kept, out of sight. */
export function adopt(shape: Shape, stored: unknown): unknown {
  if (!isOfType(shape, stored)) return initial(shape);
  if (shape.type === "list") return (stored as unknown[]).map((item) => adopt(shape.of, item));
  if (shape.type !== "table" && shape.type !== "record") return stored;
  const tree: Tree = Object.assign(Object.create(null), stored);
  for (const key of Object.keys(shape.type === "table" ? tree : shape.fields)) {
    const part = shape.type === "table" ? shape.of : shape.fields[key];
    const [found, earlier] = [tree[key], tree[SET_ASIDE + key]];
    const fits = isOfType(part, found);
    if (!fits && found !== undefined && shape.type === "record") tree[SET_ASIDE + key] = found;
    tree[key] = adopt(part, fits ? found : earlier);
  }
  return tree;
}

/** Whether it has the shape all the way down, but for a record's fields, which are each judged alone. */
function isOfType(shape: Shape, value: unknown): boolean {
  if (shape.type === "list") return Array.isArray(value) && value.every((it) => it === null || isOfType(shape.of, it));
  if (shape.type === "table") return isTree(value) && Object.values(value).every((it) => isOfType(shape.of, it));
  return shape.type === "record" ? isTree(value) : typeof value === typeof shape.initial;
}

function isTree(value: unknown): value is Tree {
  if (typeof value !== "object" || value === null) return false;
  return [null, Object.prototype].includes(Object.getPrototypeOf(value));
}
