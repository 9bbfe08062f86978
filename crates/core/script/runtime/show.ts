import { secrecy } from "./checks";

const MOST_CHARS = 2000;
/** Stands in for what JSON would drop. */
const UNDEFINED = "\0undefined";

/** Values as `console.log` prints them. */
export function show(values: unknown[]): string {
  const shown = values.map((value) => (typeof value === "string" ? value : asJson(value))).join(" ");
  const safe = secrecy.mark ? shown.replace(new RegExp(`${secrecy.mark}\\d+x`, "g"), "[secret]") : shown;
  return safe.slice(0, MOST_CHARS).toWellFormed();
}

export function asJson(value: unknown): string {
  if (typeof value !== "object" && typeof value !== "string") return String(value);
  const own = value instanceof Error ? String(value) : (value as { toJSON?(): unknown } | null)?.toJSON?.();
  if (typeof own === "string") return own;
  try {
    const plain = (_: string, part: unknown): unknown =>
      part instanceof Map || part instanceof Set ? [...part] : part === undefined ? UNDEFINED : part;
    return JSON.stringify(value, plain).replaceAll(JSON.stringify(UNDEFINED), "undefined");
  } catch {
    return "(an object that contains itself)";
  }
}
