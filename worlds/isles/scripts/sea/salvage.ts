// Plunder: gold from what is sunk, and cargo that floats until a ship of its party comes within a grapnel's throw.
import { type Entity, map, type Player, type Vector } from "holm";
import { flat } from "./places";
import { giveCargo, giveGold } from "./purse";
import { sloopOf } from "./ships";
import { GOODS } from "./wares";

/** The gold for sinking each kind, and whether it leaves cargo. */
const PRIZES: Record<string, { gold: number; hasCargo?: boolean }> = {
  shore_gun: { gold: 10 },
  strongbox: { gold: 25 },
  cutter: { gold: 30, hasCargo: true },
  raider: { gold: 60, hasCargo: true },
  flagship: { gold: 150, hasCargo: true },
};
/** The odds of each of `GOODS`, as its indices. */
const ODDS = [0, 0, 0, 0, 1, 1, 1, 2, 2, 3];
/** What is further than this from all of its party is lost. */
export const LOST_METRES = 280;

/** The cargo that is afloat, by the player whose party can see it. */
const afloat = new Map<Entity, { owner: Player; at: Vector }>();

export function setAdrift(owner: Player, [x, , z]: Vector): Entity {
  const at: Vector = [x, 0, z];
  const cargo = map.spawn("salvage", at, { owner, audience: "party" });
  afloat.set(cargo, { owner, at });
  return cargo;
}

/** The cargo that a player's party can haul in. */
export function cargoFor(player: Player): Entity[] {
  return [...afloat].filter(([, { owner }]) => player.party.players.includes(owner)).map(([cargo]) => cargo);
}

export function tendSalvage(): void {
  for (const [cargo, { owner, at }] of afloat) {
    const party = owner.exists ? owner.party.players : [];
    const finder = party.find((it) => canHaul(it, at));
    if (!finder && party.some((it) => flat(it.position, at) < LOST_METRES)) continue;
    afloat.delete(cargo);
    if (cargo.exists) cargo.remove();
    if (!finder) continue;
    for (const player of party) player.effect("haul", at, { to: finder });
    giveCargo(finder, GOODS[ODDS[Math.floor(Math.random() * ODDS.length)]]);
  }
}

function canHaul(player: Player, at: Vector): boolean {
  const sloop = sloopOf(player);
  if (!sloop || !player.post) return false;
  return flat(sloop.ship.position, at) < sloop.outfit.valueOf("grapnel");
}

map.onDeath((victim, by) => {
  const prize = PRIZES[victim.kind];
  // The last blow is the ship's if it came of heavier shot.
  const gunner = by?.exists && (by.isPlayer() ? by : by.crew[0]);
  if (!prize || !gunner) return;
  giveGold(gunner, prize.gold);
  for (const player of gunner.party.players) player.effect("haul", victim, { to: gunner });
  if (prize.hasCargo) setAdrift(gunner, victim.position);
});
