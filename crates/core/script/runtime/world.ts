import type * as api from "holm";
import { onMessage, send } from "./broadcasts";
import { choice } from "./checks";
import { accounts, Collection } from "./collection";
import { Leaderboard } from "./leaderboard";
import { catalogue } from "./native";
import { secret } from "./secrets";
import { instances } from "./travel";
import { SharedDocument } from "./update";
import { onWebhook } from "./webhooks";

const COLLECTIONS = Object.keys(catalogue.data.collections);
const LEADERBOARDS = Object.keys(catalogue.data.leaderboards);
const document = new SharedDocument("world", catalogue.data.world, "world");

export const world: api.World = Object.freeze({
  data: document.data,
  update: <Result>(change: (data: object) => Result) => document.update(change),
  players: accounts,
  collection: (name: string) => new Collection(COLLECTIONS[choice(name, "collection", COLLECTIONS)]) as never,
  leaderboard: (name: string) => new Leaderboard(LEADERBOARDS[choice(name, "leaderboard", LEADERBOARDS)]),
  instances,
  send,
  onMessage,
  secret,
  onWebhook,
});
