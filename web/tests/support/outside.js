import { createHmac } from "node:crypto";

export const SECRETS = { HOLM_SECRET_KEY: "s3cret/key", HOLM_SECRET_HOOK: "hook secret" };

/** Calls a webhook as Standard Webhooks says. Returns the status. */
export async function callWebhook(port, id, body, { secret = SECRETS.HOLM_SECRET_HOOK, age = 0 } = {}) {
  const time = Math.floor(Date.now() / 1000) - age;
  const signature = `v1,${createHmac("sha256", secret).update(`${id}.${time}.${body}`).digest("base64")}`;
  const headers = { "webhook-id": id, "webhook-timestamp": time, "webhook-signature": signature };
  return (await fetch(`http://127.0.0.1:${port}/webhooks/sale`, { method: "POST", headers, body })).status;
}
