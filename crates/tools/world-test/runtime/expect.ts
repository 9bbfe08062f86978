import type { Expectation } from "holm/test";
import { unknown } from "../../../core/script/runtime/checks";
import { asJson } from "../../../core/script/runtime/show";

type Checks = Omit<Expectation, "not">;
type Tree = Record<string, unknown>;

const CHECKS: { [Name in keyof Checks]: (actual: never, ...args: Parameters<Checks[Name]>) => boolean } = {
  toBe: Object.is,
  toEqual: (actual, expected) => matches(actual, expected, true),
  toMatchObject: (actual, expected) => matches(actual, expected, false),
  toBeTruthy: Boolean,
  toBeFalsy: (actual) => !actual,
  toBeDefined: (actual) => actual !== undefined,
  toBeUndefined: (actual) => actual === undefined,
  toBeGreaterThan: (actual: number, limit) => actual > limit,
  toBeGreaterThanOrEqual: (actual: number, limit) => actual >= limit,
  toBeLessThan: (actual: number, limit) => actual < limit,
  toBeLessThanOrEqual: (actual: number, limit) => actual <= limit,
  toBeCloseTo: (actual: number, expected, digits = 2) => Math.abs(actual - expected) < 10 ** -digits / 2,
  toContain: (actual: unknown[], part) => actual.includes(part),
  toMatch: (actual: string, pattern) => (typeof pattern === "string" ? actual.includes(pattern) : pattern.test(actual)),
  toHaveLength: (actual: unknown[], length) => actual.length === length,
};

export function expect(actual: unknown, message?: string): Expectation {
  function checks(wanted: boolean): Expectation {
    const bound = Object.entries(CHECKS).map(([name, check]) => [
      name,
      (...args: unknown[]): void => {
        if ((check as (...args: unknown[]) => boolean)(actual, ...args) === wanted) return;
        const claim = [
          wanted ? "" : "not",
          name.replace(/[A-Z]/g, " $&").toLowerCase(),
          ...args.slice(0, 1).map(shown),
        ];
        throw new Error(`${message ? `${message}: ` : ""}expected ${shown(actual)} ${claim.join(" ").trim()}`);
      },
    ]);
    const get = (known: Tree, name: string): unknown => {
      if (name === "not") return checks(!wanted);
      if (String(name).startsWith("to") && !(name in known)) throw unknown("check", name, Object.keys(CHECKS));
      return known[name];
    };
    return new Proxy(Object.fromEntries(bound), { get });
  }
  return checks(true);
}

function shown(value: unknown): string {
  return (value instanceof RegExp ? String(value) : asJson(value)).slice(0, 600);
}

function matches(actual: unknown, expected: unknown, isExact: boolean): boolean {
  if (typeof actual !== "object" || typeof expected !== "object" || !actual || !expected) return actual === expected;
  if (Array.isArray(actual) !== Array.isArray(expected)) return false;
  const [ours, theirs] = [actual, expected].map(
    (it) => (it instanceof Map || it instanceof Set ? [...it] : it) as Tree,
  );
  const keys = [...Object.keys(theirs), ...(isExact || Array.isArray(ours) ? Object.keys(ours) : [])];
  return keys.every((key) => matches(ours[key], theirs[key], isExact));
}
