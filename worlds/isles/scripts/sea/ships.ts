// Every player has a sloop, which their whole party may crew.
import { type Entity, map, type Player, type Post, type Vector, vec } from "holm";
import { hold, isAwaited } from "./absence";
import { Outfit } from "./outfit";
import { flat, spot } from "./places";
import { postKeptFor, takePost } from "./posts";

/** Someone who arrives this near to a friend has followed their link. */
const FRIEND_METRES = 40;
const ALONGSIDE_METRES = 9;
const LAID_UP_Z = -20_000;
const CHEST = { metres: 9, seconds: 15 };

export interface Sloop {
  ship: Entity;
  owner: Player;
  outfit: Outfit;
  /** Those who sail in it, whether they are aboard or have gone ashore. */
  sailors: Player[];
  /** Where it last was out of danger. */
  haven: Vector;
  mendedAt: number;
}

const sloops = new Map<Player, Sloop>();
/** The one that each player is aboard, or was last. */
const sailed = new Map<Player, Sloop>();

export function ownSloop(player: Player): Sloop | undefined {
  return sloops.get(player);
}

export function sloopOf(player: Player): Sloop | undefined {
  return sailed.get(player);
}

export function shipOf(player: Player): Entity | undefined {
  return sailed.get(player)?.ship;
}

export function giveShip(player: Player): void {
  const [{ x, z, yaw, hull, aboard }, { post, hasCrew }] = [player.data.sloop, player.data.berth];
  const isAtStart = flat(player.position, spot("port_start")) < 5;
  const isAtSea = hull > 0 && !isAtStart;
  const haven: Vector = isAtSea ? [x, 0, z] : [7.5 + 7 * player.party.players.indexOf(player), 0, 68];
  const ship = map.spawn("sloop", haven, { owner: player, yaw: isAtSea ? yaw : 0 });
  const own = { ship, owner: player, outfit: new Outfit(ship, player), sailors: [], haven, mendedAt: -CHEST.seconds };
  if (isAtSea) ship.health = hull;
  sloops.set(player, own);

  const others = player.party.players.filter((it) => it !== player && sailed.has(it));
  const near = isAtStart ? undefined : others.find((it) => it.distanceTo(player) < FRIEND_METRES);
  const wasInCrew = isAtSea && aboard !== "" && (aboard === "friend" || hasCrew);
  const friend = near ?? (wasInCrew ? others.find((it) => it.carrier) : undefined);
  const sloop = (friend && sailed.get(friend)) ?? own;
  signOn(player, sloop);
  const kept = isAtSea && aboard ? ((post || "helm") as Post) : undefined;
  if (friend?.carrier === sloop.ship) takePost(player, sloop.ship, kept ?? "deck");
  else if (!friend && kept) takePost(player, ship, kept);
}

export function saveShip(player: Player): void {
  const sloop = sailed.get(player);
  if (!sloop) return;
  const [{ ship, outfit }, [x, , z]] = [sloop, sloop.haven.map(Math.round)];
  const aboard = player.carrier !== ship ? "" : sloop.owner === player ? "own" : "friend";
  const hull = Math.round((outfit.share || 1) * outfit.valueOf("hull"));
  const now = { x, z, yaw: Math.round(ship.yaw), hull, aboard };
  const berth = { post: postKeptFor(player) ?? "", hasCrew: sloop.sailors.length > 1 };
  if (JSON.stringify(now) !== JSON.stringify(player.data.sloop)) player.data.sloop = now;
  if (berth.post !== player.data.berth.post || berth.hasCrew !== player.data.berth.hasCrew) player.data.berth = berth;
}

/** Friends who sail in it go on, at the same posts, in a ship of their own. */
export function takeShip(player: Player): void {
  saveShip(player);
  const [sloop, last] = [sloops.get(player), sailed.get(player)];
  signOff(player);
  sloops.delete(player);
  if (last) layUp(last);
  if (!sloop) return;
  const { ship, sailors } = sloop;
  const heir = sailors.find((it) => !it.isAway) ?? sailors[0];
  const next = heir && bringBeside(heir, sloop, 0);
  if (next && !ship.isDead) next.ship.health = next.ship.maxHealth * sloop.outfit.share;
  for (const sailor of [...sailors]) {
    signOn(sailor, next);
    if (sailor.carrier === ship) takePost(sailor, next.ship, postKeptFor(sailor) ?? "deck");
  }
  sloop.outfit.strip();
  ship.remove();
}

/** Puts a player on the ship that they sail in, be it their own or a friend's. */
export function returnToShip(player: Player): void {
  const ship = shipOf(player);
  if (ship) takePost(player, ship, "helm");
}

export function joinCrew(player: Player, sloop: Sloop): void {
  signOn(player, sloop);
  takePost(player, sloop.ship, "guns");
}

/** Takes a player from a friend's ship to the helm of their own, which is brought alongside. */
export function leaveCrew(player: Player): void {
  const sloop = sailed.get(player);
  if (!sloop || sloop.owner === player) return;
  const own = bringBeside(player, sloop, ALONGSIDE_METRES);
  signOn(player, own);
  if (player.carrier === sloop.ship) takePost(player, own.ship, "helm");
}

/** Parts a player from a ship that is no longer their party's. */
export function tendSailor(player: Player): void {
  if (sailed.get(player)?.owner.party.id !== player.party.id) leaveCrew(player);
}

/** Keeps a ship from harm while its crew are away, notes where it is safe, and mends it at a chest. */
export function tendSloop(sloop: Sloop, isSafe: (sailor: Player, ship: Entity) => boolean): void {
  const { ship, sailors } = sloop;
  const crew = sailors.some(isAwaited) ? ship.crew : [];
  hold(ship, crew.length > 0 && crew.every((it) => it.isAway));
  sloop.outfit.shelter(crew.length > 0 && crew.every(isAwaited));
  const share = sailors.length > 0 ? sloop.outfit.share : 0;
  if (share === 0) return;
  if (flat(ship.position, sloop.haven) > 2 && sailors.every((it) => isSafe(it, ship))) moor(sloop, ship.position);
  if (share === 1 || map.time < sloop.mendedAt + CHEST.seconds) return;
  const [chest] = map.nearby(ship, CHEST.metres, "repair_chest");
  if (!chest) return;
  [ship.health, sloop.mendedAt] = [ship.maxHealth, map.time];
  for (const sailor of ship.crew) {
    sailor.toast("Hull repaired");
    sailor.sound("bell");
    sailor.effect("firework", chest);
  }
}

function signOn(player: Player, sloop: Sloop): void {
  const last = sailed.get(player) ?? sloops.get(player);
  signOff(player);
  sailed.set(player, sloop);
  sloop.sailors.push(player);
  sloop.outfit.upgradeFor(sloop.sailors);
  if (last) layUp(last);
}

/** A sloop that nobody sails in is kept far out of sight until its owner wants it, or it would be in their friend's way. */
function layUp(sloop: Sloop): void {
  if (sloop.sailors.length > 0 || !sloops.has(sloop.owner)) return;
  moor(sloop, [20 * (sloop.ship.id % 500), 0, LAID_UP_Z]);
  sloop.ship.teleport(sloop.haven);
}

function signOff(player: Player): void {
  const sloop = sailed.get(player);
  if (!sloop) return;
  sailed.delete(player);
  sloop.sailors = sloop.sailors.filter((it) => it !== player);
  if (sloops.has(sloop.owner)) sloop.outfit.upgradeFor(sloop.sailors);
}

function moor(sloop: Sloop, haven: Vector): void {
  sloop.haven = haven;
  sloop.ship.setHome(haven);
}

/** Brings a player's own sloop beside another, and returns it. */
function bringBeside(player: Player, beside: Sloop, metres: number): Sloop {
  const own = sloops.get(player) as Sloop;
  const { position, yaw } = beside.ship;
  const abeam = [90, -90].map((turn) => vec.ahead(yaw + turn));
  const clear = abeam.find(
    (way) => !map.ray(vec.add(position, [0, -0.5, 0]), way, { reach: metres + 6, kind: "block" }),
  );
  const at = vec.add(position, vec.scale(clear ?? [0, 0, 0], metres));
  if (own.ship.isDead) own.ship.respawn(at);
  own.ship.teleport(at, { yaw });
  moor(own, beside.haven);
  return own;
}

map.onAction("ship", returnToShip);

map.onInteract("sloop", (player, ship) => {
  const boarded = player.party.players.map(ownSloop).find((it) => it?.ship === ship);
  if (boarded && boarded !== sailed.get(player) && player.carrier === ship) signOn(player, boarded);
});

map.onDeath((victim) => {
  if (victim.kind !== "sloop") return;
  for (const sailor of victim.crew) {
    sailor.toast("Sunk! The shipwrights will have her up again in a moment.", { seconds: 5 });
    sailor.sound("sink");
  }
});
