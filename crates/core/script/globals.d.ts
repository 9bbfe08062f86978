// The globals that server scripts and tests have beyond the language's own. Only server scripts have timers and `fetch`.

declare const console: Record<"log" | "info" | "warn" | "error" | "debug", (...values: unknown[]) => void>;
declare function setTimeout(handler: () => unknown, milliseconds?: number): number;
declare function setInterval(handler: () => unknown, milliseconds?: number): number;
declare function clearTimeout(timer: number | undefined): void;
declare function clearInterval(timer: number | undefined): void;
declare function queueMicrotask(handler: () => void): void;
declare function structuredClone<T>(value: T): T;
declare function btoa(bytes: string): string;
declare function atob(base64: string): string;

/** It is seeded like `Math.random`, so use it for ids and not for secrets. */
declare const crypto: {
  randomUUID(): string;
  getRandomValues<T extends ArrayBufferView>(array: T): T;
};

declare class TextEncoder {
  readonly encoding: string;
  encode(text?: string): Uint8Array;
  encodeInto(text: string, target: Uint8Array): { read: number; written: number };
}

declare class TextDecoder {
  constructor(label?: string, options?: { fatal?: boolean; ignoreBOM?: boolean });
  readonly encoding: string;
  decode(bytes?: ArrayBuffer | ArrayBufferView): string;
}

declare class URL {
  constructor(url: string | URL, base?: string | URL);
  static canParse(url: string | URL, base?: string | URL): boolean;
  static parse(url: string | URL, base?: string | URL): URL | null;
  href: string;
  protocol: string;
  username: string;
  password: string;
  host: string;
  hostname: string;
  port: string;
  pathname: string;
  search: string;
  hash: string;
  readonly origin: string;
  readonly searchParams: URLSearchParams;
  toJSON(): string;
}

interface NamedTexts extends Iterable<[string, string]> {
  append(name: string, value: string): void;
  delete(name: string): void;
  get(name: string): string | null;
  has(name: string): boolean;
  set(name: string, value: string): void;
  entries(): IterableIterator<[string, string]>;
  keys(): IterableIterator<string>;
  values(): IterableIterator<string>;
  forEach(visit: (value: string, name: string) => void): void;
}

interface URLSearchParams extends NamedTexts {
  readonly size: number;
  getAll(name: string): string[];
  sort(): void;
}
declare const URLSearchParams: new (
  init?: string | Record<string, string> | Iterable<readonly string[]>,
) => URLSearchParams;

interface Headers extends NamedTexts {}
declare const Headers: new (init?: Record<string, string> | Iterable<readonly string[]>) => Headers;

interface Response {
  readonly ok: boolean;
  readonly status: number;
  readonly url: string;
  readonly redirected: boolean;
  readonly headers: Headers;
  text(): Promise<string>;
  // biome-ignore lint/suspicious/noExplicitAny: as in a browser
  json(): Promise<any>;
}

/** It reaches only the `hosts` that `world.toml` lists. */
declare function fetch(
  url: string | URL,
  options?: {
    method?: string;
    headers?: Record<string, string> | Iterable<readonly string[]>;
    body?: string | URLSearchParams;
  },
): Promise<Response>;
