/** The date, and the services that a test stands in for. */
import type * as api from "holm/test";
import { choice, number, options, refuse, text } from "../../../core/script/runtime/checks";
import { catalogue, request } from "./bridge";
import { until } from "./clock";
import type { Exchange, Reply } from "./generated/messages";

const SECONDS_IN = { days: 86_400, hours: 3600, minutes: 60, seconds: 1 };
const MOST_SKIPPED_SECONDS = 100 * 366 * SECONDS_IN.days;
const MOST_BODY_CHARS = 1 << 21;
const WEBHOOK_SECONDS = 20;

let webhookCalls = 0;

export function skip(given: api.Span): void {
  const span = options(given, "days", "hours", "minutes", "seconds");
  let seconds = 0;
  for (const [unit, count] of Object.entries(span))
    seconds += number(count, `\`${unit}\``, 0) * SECONDS_IN[unit as keyof api.Span];
  request({ skip: number(seconds, "the time to skip, in seconds,", 0, MOST_SKIPPED_SECONDS) * 1000 });
}

export function setDate(date: string | Date, hasBegun: boolean): void {
  const wanted = new Date(date).getTime();
  if (!(wanted >= 0 && wanted < Date.UTC(3000, 0)))
    refuse("the date", 'one from 1970 on, such as "2031-03-30T00:30Z"', date);
  if (hasBegun && wanted < Date.now())
    throw new Error("a running world's date never goes back: set an earlier one before anyone joins");
  request({ skip: wanted - Date.now() });
}

export function reply(start: string, given?: api.StandIn | "unreachable"): void {
  request({ outside: { reply: [text(start, "the start of a URL"), given === "unreachable" ? null : replyOf(given)] } });
}

export function listRequests(): api.SentRequest[] {
  return request<Exchange[]>({ outside: "requests" }).map(({ url, method, headers, body }) => ({
    url,
    method,
    headers: Object.fromEntries(headers),
    body: body ?? undefined,
  }));
}

export async function webhook(given: string, body: unknown, more?: { id?: string }): Promise<boolean> {
  const names = Object.keys(catalogue.webhooks);
  const id = text(options(more, "id").id ?? `call ${++webhookCalls}`, "`id`", 100);
  const call = request<number>({
    outside: { webhook: { name: names[choice(given, "webhook", names)], id, body: bodyOf(body) } },
  });
  const outcome = (): [boolean] | undefined => {
    const hasSucceeded = request<boolean | null>({ outside: { delivered: call } });
    return hasSucceeded === null ? undefined : [hasSucceeded];
  };
  return (await until(outcome, WEBHOOK_SECONDS, () => `the webhook had no answer after ${WEBHOOK_SECONDS} s`))[0];
}

function replyOf(given: api.StandIn | undefined): Reply {
  const { status = 200, headers = {}, body = "" } = options(given, "status", "headers", "body");
  const named = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), text(value, "a header")]);
  const type = typeof body === "string" ? "text/plain" : "application/json";
  return {
    status: Math.round(number(status, "`status`", 200, 599)),
    headers: Object.entries({ "content-type": type, ...Object.fromEntries(named) }),
    body: bodyOf(body),
  };
}

function bodyOf(body: unknown): string {
  return text(typeof body === "string" ? body : JSON.stringify(body), "the body", MOST_BODY_CHARS);
}
