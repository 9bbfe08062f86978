/** Sends players to instances of maps, and lists those. */
import type * as api from "holm";
import { choice, flag, number, optional, options, refuse, text } from "./checks";
import { Entity } from "./entity";
import type { Target } from "./generated/calls";
import { catalogue } from "./native";
import { request } from "./promises";
import { fit } from "./shapes";

const MAPS = Object.keys(catalogue.maps);
const MOST_TRAVELLERS = 1000;
const MOST_PARAMS_CHARS = 8000;
export const MOST_TEAM_CHARS = 50;

/** An instance, as `Listing` in the instance crate has it. */
type Listing = Omit<api.InstanceListing, "params"> & { params: string };

export function mapName(name: unknown): string {
  return MAPS[choice(name, "map", MAPS)];
}

export function areaName(map: string, area: unknown): string {
  return catalogue.maps[map][choice(area, `area of ${map}`, catalogue.maps[map])];
}

/** Fills in the defaults. The JSON is empty for an instance that was given no parameters. */
export function parseParams(json: string): Readonly<Record<string, unknown>> {
  const frozen = (_: string, value: unknown): unknown => Object.freeze(value);
  const defaults = fit(catalogue.params, {}, "params") as object;
  return JSON.parse(JSON.stringify({ ...defaults, ...JSON.parse(json || "{}") }), frozen);
}

export function travel(
  players: readonly api.Player[],
  destination: string,
  given?: api.TravelOptions,
): Promise<boolean> {
  const chosen = options(given, "area", "fresh", "params", "key", "instance", "teams", "spectate");
  const map = mapName(destination);
  const teams = new Map(playersIn(players, "the players").map((player) => [player, ""]));
  if (teams.size === 0 || teams.size > MOST_TRAVELLERS) refuse("the players", `1 to ${MOST_TRAVELLERS}`, players);
  for (const [team, members] of Object.entries(chosen.teams ?? {})) {
    for (const member of playersIn(members, `the team ${team}`)) {
      if (teams.get(member) !== "") throw new Error(`${member} is in two teams, or is not among those who travel`);
      teams.set(member, text(team, "a team", MOST_TEAM_CHARS));
    }
  }
  const params = optional(chosen.params, (it) => JSON.stringify(fit(catalogue.params, it, "params"))) ?? "";
  if (params.length > MOST_PARAMS_CHARS) throw new RangeError(`the params are over ${MOST_PARAMS_CHARS} characters`);
  return request({
    travel: {
      players: [...teams].map(([player, team]) => [player.live(), team]),
      map,
      area: optional(chosen.area, (area) => areaName(map, area)) ?? null,
      target: targetOf(chosen),
      params,
      isSpectating: flag(chosen.spectate ?? false, "`spectate`"),
    },
  });
}

export function instances(given?: api.InstanceFilter): Promise<api.InstanceListing[]> {
  const chosen = options(given, "map", "code", "key", "limit");
  const filter = {
    map: optional(chosen.map, mapName) ?? null,
    code: optional(chosen.code, (code) => text(code, "`code`").normalize("NFKC").replace(/[\s-]/g, "")) ?? null,
    key: optional(chosen.key, (key) => text(key, "`key`")) ?? null,
    limit: Math.floor(number(chosen.limit ?? 100, "`limit`", 1, 1000)),
  };
  const describe = (it: Listing): api.InstanceListing =>
    Object.freeze({ ...it, key: it.key ?? undefined, queue: it.queue ?? undefined, params: parseParams(it.params) });
  return request<Listing[]>({ instances: filter }).then((listings) => listings.map(describe));
}

function playersIn(list: unknown, what: string): Entity[] {
  const isPlayer = (it: unknown): boolean => it instanceof Entity && it.isPlayer();
  return Array.isArray(list) && list.every(isPlayer) ? list : refuse(what, "a list of players", list);
}

function targetOf(chosen: api.TravelOptions): Target {
  const isFresh = flag(chosen.fresh ?? false, "`fresh`");
  // A key or an id that is undefined by mistake must not lead somewhere else.
  const [hasKey, hasId] = ["key" in chosen, "instance" in chosen];
  if (Number(isFresh) + Number(hasKey) + Number(hasId) > 1 || (hasId && chosen.params))
    throw new Error("choose one of `fresh`, `key` and `instance`, and give no `params` to one that is running");
  if (hasId) return { id: text(chosen.instance, "`instance`", 100) };
  if (!hasKey) return isFresh || chosen.params ? "fresh" : "usual";
  const key = text(chosen.key, "`key`", 100);
  return key === "" || key.includes("\0") ? refuse("`key`", "a text that is not empty, without a NUL", key) : { key };
}
