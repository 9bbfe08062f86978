/** A test's view of the saved data that scripts must wait for. Here each answer comes at once. */
import type * as api from "holm/test";
import { choice } from "../../../core/script/runtime/checks";
import { entryKey, listQuery, playerKey, type Query, rankQuery, topQuery } from "../../../core/script/runtime/queries";
import { catalogue, request } from "./bridge";

function ask<Answer>(query: Query): Answer {
  return request<Answer | null>({ query }) ?? (undefined as Answer);
}

export function playerData(account: string): object | undefined {
  return ask({ get: { key: playerKey(account) } });
}

export function collection(given: string): api.TestCollection<never> {
  const names = Object.keys(catalogue.data.collections);
  const name = names[choice(given, "collection", names)];
  return {
    get: (key) => ask({ get: { key: entryKey(name, key) } }),
    list: (options) => ask(listQuery(name, options)),
  };
}

export function leaderboard(given: string): api.TestLeaderboard {
  const names = Object.keys(catalogue.data.leaderboards);
  const name = names[choice(given, "leaderboard", names)];
  const board = { name, ...catalogue.data.leaderboards[name] };
  return {
    top: (count, period) => ask(topQuery(board, request("date"), count, period)),
    rank: (who, period) => ask(rankQuery(board, request("date"), who, period)),
  };
}

export function instanceData(map: string, key = ""): object | undefined {
  const maps = Object.keys(catalogue.maps);
  return ask({ get: { key: entryKey(`instance:${maps[choice(map, "map", maps)]}`, key) } });
}
