/** `URL` and `URLSearchParams`. The parsing is native. */
import { pure } from "./pure";

/** In the order in which `parse_url` in `src/pure.rs` gives them. */
const PARTS = "href protocol username password host hostname port pathname search hash origin".split(" ");

type Pair = [string, string];
export type PairsInit = Record<string, string> | Iterable<readonly string[]>;

const asText = (value: unknown): string => String(value).toWellFormed();

/** A list of names with values, in which a name may come more than once. */
export class Pairs {
  #pairs: Pair[] = [];

  constructor(init: PairsInit | undefined) {
    const given = init && Symbol.iterator in init ? Array.from(init as Iterable<string[]>) : Object.entries(init ?? {});
    if (given.some((pair) => pair.length !== 2)) throw new TypeError("each pair must have a name and a value");
    this.#pairs = given.map(([name, value]) => [this.nameOf(name), asText(value)]);
  }

  append(name: string, value: string): void {
    this.write([...this.read(), [this.nameOf(name), asText(value)]]);
  }

  delete(name: string, value?: string): void {
    this.write(this.read().filter((pair) => !this.#matches(pair, name, value)));
  }

  get(name: string): string | null {
    return this.getAll(name)[0] ?? null;
  }

  getAll(name: string): string[] {
    return this.read().flatMap((pair) => (this.#matches(pair, name) ? [pair[1]] : []));
  }

  has(name: string, value?: string): boolean {
    return this.read().some((pair) => this.#matches(pair, name, value));
  }

  set(name: string, value: string): void {
    const first = this.read().findIndex((pair) => this.#matches(pair, name));
    const others = this.read().filter((pair) => !this.#matches(pair, name));
    this.write(others.toSpliced(first < 0 ? others.length : first, 0, [this.nameOf(name), asText(value)]));
  }

  entries(): IterableIterator<Pair> {
    return Array.from(this.read(), (pair): Pair => [...pair]).values();
  }

  keys(): IterableIterator<string> {
    return Array.from(this.read(), ([name]) => name).values();
  }

  values(): IterableIterator<string> {
    return Array.from(this.read(), ([, value]) => value).values();
  }

  forEach(visit: (value: string, name: string, all: this) => void): void {
    for (const [name, value] of this.read()) visit(value, name, this);
  }

  [Symbol.iterator](): IterableIterator<Pair> {
    return this.entries();
  }

  protected nameOf(name: unknown): string {
    return asText(name);
  }

  protected read(): Pair[] {
    return this.#pairs;
  }

  protected write(pairs: Pair[]): void {
    this.#pairs = pairs;
  }

  #matches(pair: Pair, name: string, value?: string): boolean {
    return pair[0] === this.nameOf(name) && (value === undefined || pair[1] === asText(value));
  }
}

/** The URL whose `search` each of these stands for. */
const owners = new WeakMap<object, { search: string }>();

export class URLSearchParams extends Pairs {
  constructor(init?: string | PairsInit) {
    super(typeof init === "string" ? parseQuery(init) : init);
  }

  get size(): number {
    return this.read().length;
  }

  sort(): void {
    this.write(this.read().toSorted(([a], [b]) => Number(a > b) - Number(a < b)));
  }

  override toString(): string {
    return writeQuery(this.read());
  }

  protected override read(): Pair[] {
    const owner = owners.get(this);
    return owner ? parseQuery(owner.search) : super.read();
  }

  protected override write(pairs: Pair[]): void {
    const owner = owners.get(this);
    if (owner) owner.search = writeQuery(pairs);
    else super.write(pairs);
  }
}

export class URL {
  declare href: string;
  declare search: string;
  #parts: string[];
  #searchParams: URLSearchParams | undefined;

  constructor(url: unknown, base?: unknown) {
    this.#parts = parse(url, base) ?? invalid(url);
  }

  static canParse(url: unknown, base?: unknown): boolean {
    return parse(url, base) !== undefined;
  }

  static parse(url: unknown, base?: unknown): URL | null {
    return URL.canParse(url, base) ? new URL(url, base) : null;
  }

  static {
    for (const [index, part] of PARTS.entries()) {
      function get(this: URL): string {
        return this.#parts[index];
      }
      function set(this: URL, value: unknown): void {
        const parts = index === 0 ? parse(value) : pure.parseUrl(this.href, undefined, part, asText(value));
        this.#parts = parts ?? invalid(value);
      }
      Object.defineProperty(URL.prototype, part, { get, set: part === "origin" ? undefined : set });
    }
  }

  get searchParams(): URLSearchParams {
    this.#searchParams ??= new URLSearchParams();
    owners.set(this.#searchParams, this);
    return this.#searchParams;
  }

  toString(): string {
    return this.href;
  }

  toJSON(): string {
    return this.href;
  }
}

function parse(url: unknown, base?: unknown): string[] | undefined {
  return pure.parseUrl(asText(url), base === undefined ? undefined : asText(base), "", "");
}

function invalid(url: unknown): never {
  throw new TypeError(`${JSON.stringify(asText(url).slice(0, 200))} is not a valid URL`);
}

function parseQuery(query: string): Pair[] {
  return pure.parseForm(asText(query).replace(/^\?/, ""));
}

function writeQuery(pairs: Pair[]): string {
  return pairs.map((pair) => pair.map((part) => pure.escapeForm(part)).join("=")).join("&");
}
