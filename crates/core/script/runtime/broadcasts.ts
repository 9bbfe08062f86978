/** Messages between maps. */
import type * as api from "holm";
import { choice, optional, options, text } from "./checks";
import type { Broadcast } from "./generated/calls";
import { Listeners } from "./jobs";
import { catalogue, instanceInfo, native } from "./native";
import { onUndo, tell } from "./promises";
import { fit } from "./shapes";
import { mapName } from "./travel";

const MOST_CHARS = 32_000;
const MOST_PER_SECOND = 200;
const NAMES = Object.keys(catalogue.messages);

const listeners = new Map<string, Listeners<[unknown, api.Sender]>>();
let sent = { second: 0, count: 0 };

export function send(message: string, value: unknown, to?: api.Recipients): void {
  const name = NAMES[choice(message, "message", NAMES)];
  const { map, instance } = options(to, "map", "instance");
  const json = JSON.stringify(fit(catalogue.messages[name], value, `message ${name}`));
  if (json.length > MOST_CHARS) throw new RangeError(`this message is over ${MOST_CHARS} characters`);
  const second = Math.floor(native.date() / 1000);
  sent = { second, count: sent.second === second ? sent.count + 1 : 1 };
  if (sent.count > MOST_PER_SECOND) throw new RangeError(`a map can send ${MOST_PER_SECOND} messages a second at most`);
  const recipients = { map: optional(map, mapName) ?? null, instance: optional(instance, instanceId) ?? null };
  tell({ send: { name, json, from: [catalogue.map, instanceInfo.id], ...recipients } });
}

export function onMessage(message: string, handler: (value: never, from: api.Sender) => unknown): api.Cancel {
  const name = NAMES[choice(message, "message", NAMES)];
  const own = listeners.get(name) ?? new Listeners();
  listeners.set(name, own);
  tell({ listen: name });
  // The handler stays even if this transaction is undone.
  onUndo(() => tell({ listen: name }));
  return own.add(handler as never);
}

export function hearBroadcast({ name, json, from: [map, instance] }: Broadcast): void {
  listeners.get(name)?.emit([JSON.parse(json), { map, instance }]);
}

function instanceId(id: unknown): string {
  return text(id, "`instance`", 100);
}
