import { flag, number, refuse, text, unknown } from "./checks";
import type { Shape } from "./generated/calls";

export type { Shape };
export type Tree = Record<string, unknown>;

export const MOST_KEY_CHARS = 100;
const MOST_TEXT_CHARS = 10_000;

/** The shape of the documents in which Holm keeps JSON of its own. `schema.rs` in the data crate has it too. */
export const TEXTS: Shape = { type: "record", fields: { all: { type: "table", of: { type: "text", initial: "" } } } };
export interface Texts {
  all: Record<string, string>;
}

export function fieldOf(shape: Shape & { type: "record" }, key: string): Shape | undefined {
  return Object.hasOwn(shape.fields, key) ? shape.fields[key] : undefined;
}

export function initial(shape: Shape): unknown {
  if (shape.type === "list") return shape.initial.map((item) => fit(shape.of, item, ""));
  return shape.type === "table" || shape.type === "record" ? fit(shape, {}, "") : shape.initial;
}

/** This is called for each list and object that `fit` meets, and may return a replacement for it. */
type Substitute = (shape: Shape, value: unknown) => unknown;

/** A checked copy, with defaults for what a record leaves out. Objects have no prototype, so any key is safe. */
export function fit(shape: Shape, value: unknown, path: string, substitute?: Substitute): unknown {
  switch (shape.type) {
    case "flag":
      return flag(value, path);
    case "number":
      return number(value, path);
    case "text":
      return typeof value === "string" ? text(value, path, MOST_TEXT_CHARS) : refuse(path, "text", value);
  }
  const standIn = substitute?.(shape, value);
  if (standIn !== undefined) return standIn;
  if (shape.type === "list") {
    if (!Array.isArray(value)) refuse(path, "a list", value);
    return Array.from(value, (item, index) => fit(shape.of, item, `${path}[${index}]`, substitute));
  }
  if (!isTree(value)) refuse(path, "an object", value);
  const copy: Tree = Object.create(null);
  if (shape.type === "record") for (const key in shape.fields) copy[key] = initial(shape.fields[key]);
  for (const [key, item] of Object.entries(value)) {
    const part = shape.type === "table" ? shape.of : fieldOf(shape, key);
    if (part) copy[text(key, `a key of ${path}`, MOST_KEY_CHARS)] = fit(part, item, `${path}.${key}`, substitute);
    else if (shape.type === "record") throw unknown(`field of ${path}`, key, Object.keys(shape.fields));
  }
  return copy;
}

function isTree(value: unknown): value is Tree {
  if (typeof value !== "object" || value === null) return false;
  return [null, Object.prototype].includes(Object.getPrototypeOf(value));
}
