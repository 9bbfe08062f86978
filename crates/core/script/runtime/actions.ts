/** The world's actions: who holds which, and where they aim. */
import type * as api from "holm";
import { choice, number, optional, options } from "./checks";
import { type Entity, entityOf, handleOf, kindIndex } from "./entity";
import type { Call, RayHit } from "./generated/calls";
import { Listeners } from "./jobs";
import { ask, catalogue, native } from "./native";
import { vec } from "./places";
import type { Player } from "./player";

const USUAL_REACH = 100;
const MOST_REACH = 1000;

/** A ray, as `ScriptRequest::Shoot` takes it. */
export interface Ray {
  from: api.Vector;
  direction: api.Vector;
  ticksAgo: number;
}

export const pressListeners = catalogue.actions.map(() => new Listeners<[Player, api.Aim]>());
export const releaseListeners = catalogue.actions.map(() => new Listeners<[Player, api.Aim, number]>());
/** By the index of each action that a player holds: the tick when they pressed it, and their last aim. */
const held = new WeakMap<Player, Map<number, { since: number; aim: api.Aim }>>();

export function actionIndex(name: unknown): number {
  return choice(name, "action", catalogue.actions);
}

export function isHolding(player: Player, action: string): boolean {
  const index = actionIndex(action);
  return held.get(player)?.has(index) ?? false;
}

export function hearAction(player: Player, call: Extract<Call, { type: "acted" }>): void {
  const aim = aimOf(player, call);
  if (!call.isDown) {
    release(player, call.action, aim);
    return;
  }
  const own = held.get(player) ?? new Map();
  held.set(player, own.set(call.action, { since: own.get(call.action)?.since ?? native.ticks(), aim }));
  pressListeners[call.action].emit([player, aim]);
}

export function releaseAll(player: Player): void {
  for (const [action, { aim }] of held.get(player) ?? []) release(player, action, aim);
}

export function shoot(ray: Ray, given: api.RayOptions | undefined, shooter?: Entity): api.Hit | undefined {
  const { reach = USUAL_REACH, radius = 0, kind, ignore } = options(given, "reach", "radius", "kind", "ignore");
  const hit = ask<RayHit | null>({
    shoot: {
      ...ray,
      reach: number(reach, "`reach`", 0, MOST_REACH),
      radius: number(radius, "`radius`", 0, 20),
      kind: optional(kind, kindIndex),
      shooter: shooter?.handle,
      ignore: optional(ignore, (it) => handleOf(it, "`ignore`")),
    },
  });
  return hit ? { ...hit, entity: entityOf(hit.entity ?? -1) } : undefined;
}

function release(player: Player, action: number, aim: api.Aim): void {
  const since = held.get(player)?.get(action)?.since;
  if (since === undefined) return;
  held.get(player)?.delete(action);
  releaseListeners[action].emit([player, aim, (native.ticks() - since) / catalogue.tickRate]);
}

function aimOf(player: Player, { from, direction, ticksAgo, pointer }: Extract<Call, { type: "acted" }>): api.Aim {
  const pointed = (given?: api.RayOptions): api.Hit | undefined => {
    const { reach = USUAL_REACH, ...others } = options(given, "reach", "radius", "kind", "ignore");
    const [camera, along] = pointer ?? [from, direction];
    // The reach and the distance are from the player, wherever their camera is.
    const length = Math.min(number(reach, "`reach`", 0, MOST_REACH) + vec.distance(camera, from), MOST_REACH);
    const hit = shoot({ from: camera, direction: along, ticksAgo }, { ...others, reach: length }, player);
    const distance = hit ? vec.distance(hit.point, from) : Number.POSITIVE_INFINITY;
    return hit && distance <= reach ? { ...hit, distance } : undefined;
  };
  return { from, direction, hit: (given) => shoot({ from, direction, ticksAgo }, given, player), pointed };
}
