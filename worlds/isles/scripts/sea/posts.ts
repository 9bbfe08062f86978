// Who has the helm of a sloop, also while a player is away.
import { type Entity, map, type Player, type Post } from "holm";

/** Those who were moved from the helm while they were away. */
const relieved = new Set<Player>();

/** The post that a player would expect to come back to. */
export function postKeptFor(player: Player): Post | undefined {
  return relieved.has(player) ? "helm" : player.post;
}

export function helmsmanOf(ship: Entity): Player | undefined {
  return ship.crew.find((it) => it.post === "helm");
}

/** Whoever wants a helm that a present player holds is given the guns. */
export function takePost(player: Player, ship: Entity, wanted: Post): void {
  const holder = wanted === "helm" ? helmsmanOf(ship) : undefined;
  if (holder === player) return;
  if (holder?.isAway) relieve(holder, ship);
  const isTaken = holder !== undefined && !holder.isAway;
  const post = isTaken ? "guns" : wanted;
  if (player.carrier !== ship || player.post !== post) player.board(ship, post);
  relieved.delete(player);
  if (isTaken) player.toast(`${holder.name} has the helm, so the guns are yours.`, { seconds: 5 });
}

/** Frees the helm of a player who is away for those who are not, and gives it back on their return. */
export function tendPost(player: Player): void {
  const ship = player.isAway || relieved.has(player) ? player.carrier : undefined;
  if (!ship) return;
  if (!player.isAway) {
    takePost(player, ship, "helm");
    return;
  }
  const present = ship.crew.filter((it) => !it.isAway);
  if (player.post !== "helm" || present.length === 0) return;
  relieve(player, ship);
  for (const sailor of present) sailor.toast(`${player.name} is away. “To ship” gives you the helm.`, { seconds: 6 });
}

export function forgetPost(player: Player): void {
  relieved.delete(player);
}

function relieve(player: Player, ship: Entity): void {
  player.board(ship, "deck");
  relieved.add(player);
}

map.onAlight((player) => {
  if (player.exists && player.carrier?.kind !== "sloop") forgetPost(player);
});
