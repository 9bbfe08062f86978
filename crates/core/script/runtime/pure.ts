/** `src/pure.rs` implements these. They need no map, so tests have them too. */
interface Pure {
  /** Runs one of Holm's modules, and returns its exports. */
  load(name: string): Record<string, unknown>;
  encode(text: string): Uint8Array;
  encodingOf(label: string): string | undefined;
  decode(bytes: Uint8Array, label: string, isFatal: boolean, keepsMark: boolean): string;
  parseUrl(text: string, base: string | undefined, part: string, value: string): string[] | undefined;
  parseForm(text: string): [string, string][];
  escapeForm(text: string): string;
  /** In seconds ahead of UTC. It is undefined for an unknown zone. */
  zoneOffset(zone: string, dateMs: number): number | undefined;
}

const global = globalThis as { holmPure?: Pure };
export const pure = global.holmPure as Pure;
delete global.holmPure;

/** Makes globals of a module's exports. The module is loaded when a script first uses one of them. */
export function defineLazily(module: string, names: string[]): void {
  let exported: Record<string, unknown> | undefined;
  for (const name of names) {
    const set = (value: unknown): unknown =>
      Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
    const get = (): unknown => {
      exported ??= pure.load(`holm:${module}`);
      set(exported[name]);
      return exported[name];
    };
    Object.defineProperty(globalThis, name, { get, set, configurable: true });
  }
}
