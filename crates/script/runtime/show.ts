const MOST_CHARS = 2000;

/** Values as `console.log` prints them. */
export function show(values: unknown[]): string {
  const shown = values.map((value) => (typeof value === "string" ? value : asJson(value))).join(" ");
  return shown.slice(0, MOST_CHARS).toWellFormed();
}

export function asJson(value: unknown): string {
  if (typeof value !== "object" && typeof value !== "string") return String(value);
  if (value instanceof Error) return String(value);
  try {
    return JSON.stringify(value, (_, part) => (part instanceof Map || part instanceof Set ? [...part] : part));
  } catch {
    return "(an object that contains itself)";
  }
}
