/** Runs a webhook's handler once for each event, however often its sender tries. */
import type * as api from "holm";
import { callback, choice } from "./checks";
import type { Notice } from "./generated/calls";
import { soon } from "./jobs";
import { catalogue, native } from "./native";
import { Cancellation, query, tell } from "./promises";
import { TEXTS, type Texts } from "./shapes";
import { SharedDocument } from "./update";

const NAMES = Object.keys(catalogue.webhooks);

type Call = Extract<Notice, { webhook: unknown }>["webhook"];

const handlers = new Map<string, (call: api.WebhookCall) => unknown>();

export function onWebhook(webhook: string, handler: (call: api.WebhookCall) => unknown): api.Cancel {
  const name = NAMES[choice(webhook, "webhook", NAMES)];
  if (handlers.has(name)) throw new Error(`the webhook \`${name}\` has a handler already`);
  handlers.set(name, callback(handler));
  return () => handlers.get(name) === handler && handlers.delete(name);
}

export function hearWebhook(call: Call): void {
  const key = `entry webhook:${call.name.toLowerCase()}/#${call.id}`;
  const record = new SharedDocument(key, TEXTS, "webhooks", true);
  const progress = { isRecorded: false, hasSucceeded: false };
  const finish = async (): Promise<void> => {
    // The sender will try again, so an event whose handler has failed after its first `await` must not count as seen.
    if (progress.isRecorded && !progress.hasSucceeded) await record.update(() => native.erase(key));
    tell({ endWebhook: { call: call.call, hasSucceeded: progress.hasSucceeded } });
  };
  const run = (earlier: unknown): unknown => {
    if (earlier) return undefined;
    const handler = handlers.get(call.name);
    if (!handler) throw new Error(`the script of ${catalogue.map} has no \`world.onWebhook("${call.name}", …)\``);
    // This commits or fails together with all that the handler changes before its first `await`.
    const recorded = record.update(recordOnce).then(() => Object.assign(progress, { isRecorded: true }));
    return Promise.all([recorded, handler({ body: call.body, json: () => JSON.parse(call.body) })]);
  };
  soon(() =>
    query({ get: { key } })
      .then(run)
      .then(() => Object.assign(progress, { hasSucceeded: true }))
      .finally(() => soon(finish)),
  );
}

function recordOnce(data: Texts): void {
  if (data.all.at) throw new Cancellation("another attempt to deliver this event came first");
  data.all.at = String(Date.now());
}
