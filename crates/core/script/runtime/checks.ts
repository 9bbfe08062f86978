/** Types are stripped, not checked, so every argument from a script is checked here. */

const MOST_TEXT_CHARS = 2000;

/** Every text that stands for a secret starts with this mark. It is set when the script first asks for one. */
export const secrecy: { mark?: string } = {};

export function assertNoSecret(value: string): string {
  if (secrecy.mark === undefined || !value.includes(secrecy.mark)) return value;
  throw new Error("a secret works only in a `fetch`: it cannot be shown, saved or encoded");
}

export function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  if (Array.isArray(value)) return value.length > 4 ? "a long list" : `[${value.map(describe).join(", ")}]`;
  if (typeof value === "function") return "a function";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

export function refuse(what: string, wanted: string, value: unknown): never {
  throw new TypeError(`${what} must be ${wanted}, not ${describe(value)}`);
}

export function number(value: unknown, what: string, low = -1e15, high = 1e15): number {
  if (typeof value === "number" && value >= low && value <= high) return value;
  const range = high < 1e15 ? ` from ${low} to ${high}` : low > -1e15 ? ` of at least ${low}` : "";
  return refuse(what, `a finite number${range}`, value);
}

/** Numbers count as text. Half of a surrogate pair, as `slice` can leave, becomes U+FFFD. */
export function text(value: unknown, what: string, most = MOST_TEXT_CHARS): string {
  if (typeof value === "number") return String(number(value, what));
  if (typeof value !== "string") refuse(what, "text", value);
  return value.length <= most
    ? assertNoSecret(value).toWellFormed()
    : refuse(what, `at most ${most} characters`, value);
}

export function flag(value: unknown, what: string): boolean {
  return typeof value === "boolean" ? value : refuse(what, "true or false", value);
}

export function callback<F>(value: F): F {
  return typeof value === "function" ? value : refuse("the handler", "a function", value);
}

export function vector(value: unknown, what: string): [number, number, number] {
  const isVector = Array.isArray(value) && value.length === 3 && value.every(Number.isFinite);
  return isVector ? [value[0], value[1], value[2]] : refuse(what, "[x, y, z], all finite", value);
}

export function optional<Value, Result>(value: Value | undefined, check: (value: Value) => Result): Result | undefined {
  return value === undefined || value === null ? undefined : check(value);
}

/** Refuses a misspelt option, which would otherwise do nothing. `color` is accepted for `colour`. */
export function options<T extends object>(given: T | undefined, ...known: (keyof T & string)[]): Partial<T> {
  if (given === undefined) return {};
  if (typeof given !== "object" || given === null || Array.isArray(given)) refuse("the options", "an object", given);
  const entries = Object.entries(given).map(([key, value]) => [key === "color" ? "colour" : key, value]);
  for (const [key] of entries) if (!known.includes(key)) throw unknown("option", key, known);
  return Object.fromEntries(entries);
}

/** The place of a name among `names`, whatever its letter case. */
export function choice(name: unknown, what: string, names: readonly string[]): number {
  if (typeof name !== "string") refuse(`the ${what}`, "a name in quotes", name);
  let index = names.indexOf(name);
  if (index < 0) index = names.findIndex((other) => fold(other) === fold(name));
  if (index < 0 || name === "") throw unknown(what, name, names);
  return index;
}

export function unknown(what: string, name: string, names: readonly string[]): Error {
  const named = [...new Set(names)].filter(Boolean);
  const best = likeliest(name, named);
  const choices = named.length > 0 ? `choose from \`${named.slice(0, 20).join("`, `")}\`` : "none is declared";
  const help = best[1] >= 0.5 ? `did you mean \`${best[0]}\`?` : choices;
  return new Error(`there is no ${what} \`${name.slice(0, 100)}\`: ${help}`);
}

/** Makes a misspelt property or method an error. The guard ends the prototype chain, so correct names cost nothing. */
export function guardSpelling(prototype: object): void {
  const namesOf = (it: object | null): string[] =>
    it && it !== guard ? [...Object.getOwnPropertyNames(it), ...namesOf(Object.getPrototypeOf(it))] : [];
  const guard = new Proxy(Object.create(Object.getPrototypeOf(prototype)), {
    get(base, key, receiver): unknown {
      if (typeof key !== "string" || key in base || key === "then") return Reflect.get(base, key, receiver);
      if (likeliest(key, namesOf(receiver))[1] >= 0.75) throw unknown("property", key, namesOf(receiver));
      return undefined;
    },
    set(_, key, __, receiver): boolean {
      const [name, names] = [String(key), namesOf(receiver)];
      if (likeliest(name, names)[1] >= 0.6) throw unknown("property", name, names);
      throw new Error(`there is no property \`${name}\`: keep your own values in \`fields\`, in \`data\` or in a Map`);
    },
  });
  Object.setPrototypeOf(prototype, guard);
}

export function likeliest(name: string, names: readonly string[]): [string, number] {
  const rated = names.map((other): [string, number] => [other, likeness(fold(name).slice(0, 100), fold(other))]);
  return rated.sort((a, b) => b[1] - a[1])[0] ?? ["", 0];
}

export function fold(name: string): string {
  return name.normalize("NFKC").toLowerCase();
}

/** Returns 1 minus the share of letters that must be changed, added or dropped to turn one name into the other. */
function likeness(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + Number(a[i] !== b[j])));
    row = next;
  }
  return Math.max(1 - row[b.length] / Math.max(a.length, b.length), a.length > 2 && b.includes(a) ? 0.5 : 0);
}

/** Checks a vector whose parts are each within a bound. */
export function boundedVector(value: unknown, what: string, most: number): [number, number, number] {
  const [x, y, z] = vector(value, what).map((part) => number(part, `each part of ${what}`, -most, most));
  return [x, y, z];
}
