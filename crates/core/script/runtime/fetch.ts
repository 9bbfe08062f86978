/** `fetch`. The server makes the request once the handler has committed, and checks its host. */
import { options, refuse } from "./checks";
import { catalogue } from "./native";
import { request } from "./promises";
import { secretsInUse } from "./secrets";
import { Pairs, type PairsInit } from "./url";

const MOST_REQUEST_CHARS = 256_000;

interface Reply {
  status: number;
  url: string;
  redirected: boolean;
  headers: [string, string][];
  body: string;
}

export class Headers extends Pairs {
  override get(name: string): string | null {
    return this.has(name) ? this.getAll(name).join(", ") : null;
  }

  protected override nameOf(name: unknown): string {
    return super.nameOf(name).toLowerCase();
  }
}

class Response {
  readonly ok: boolean;
  readonly status: number;
  readonly url: string;
  readonly redirected: boolean;
  readonly headers: Headers;
  readonly #body: string;

  constructor(reply: Reply) {
    this.ok = reply.status >= 200 && reply.status < 300;
    this.status = reply.status;
    this.url = reply.url;
    this.redirected = reply.redirected;
    this.headers = new Headers(reply.headers);
    this.#body = reply.body;
  }

  text(): Promise<string> {
    return Promise.resolve(this.#body);
  }

  json(): Promise<unknown> {
    return this.text().then((body) => JSON.parse(body));
  }
}

export function fetch(
  url: unknown,
  given?: { method?: string; headers?: PairsInit; body?: unknown },
): Promise<Response> {
  if (catalogue.hosts.length === 0)
    throw new Error('`fetch` reaches only listed hosts: add `hosts = ["…"]` under [fetch] in world.toml');
  const { method = "GET", headers: named, body = null } = options(given, "method", "headers", "body");
  const [headers, isForm] = [new Headers(named), body instanceof URLSearchParams];
  if (body !== null && !isForm && typeof body !== "string") refuse("the body", "text, as `JSON.stringify` gives", body);
  if (body !== null && !headers.has("content-type"))
    headers.set("content-type", `${isForm ? "application/x-www-form-urlencoded" : "text/plain"};charset=UTF-8`);
  const sent = {
    url: String(url).toWellFormed(),
    method: String(method).toUpperCase().toWellFormed(),
    headers: [...headers],
    body: body === null ? null : String(body).toWellFormed(),
  };
  if (sent.url.length + sent.headers.join().length + (sent.body?.length ?? 0) > MOST_REQUEST_CHARS)
    throw new RangeError(`a request can have ${MOST_REQUEST_CHARS} characters at most`);
  return request<Reply>({ fetch: { ...sent, secrets: secretsInUse() } }).then((reply) => new Response(reply));
}
