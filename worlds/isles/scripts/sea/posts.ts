// Where each player is on a sloop. Scripts cannot read a post, so this follows every change of one.
import { type Entity, map, type Player, vec } from "holm";
import { flat } from "./places";

export type Post = "deck" | "helm" | "guns";

/** The helm is at the stern of the sloop's `deck`. The guns are offered only from further than `reach` from a free helm. */
const HELM = { astern: 5, reach: 1.2 };

const posts = new Map<Player, Post>();
/** Those who were moved from the helm while they were away. */
const relieved = new Set<Player>();

export function postOf(player: Player): Post | undefined {
  return posts.get(player);
}

/** The post that a player would expect to come back to. */
export function postKeptFor(player: Player): Post | undefined {
  return relieved.has(player) ? "helm" : posts.get(player);
}

export function helmsmanOf(ship: Entity): Player | undefined {
  return ship.crew.find((it) => posts.get(it) === "helm");
}

/** Whoever wants a helm that a present player holds is given the guns. */
export function takePost(player: Player, ship: Entity, wanted: Post): void {
  const holder = wanted === "helm" ? helmsmanOf(ship) : undefined;
  if (holder === player) return;
  if (holder?.isAway) relieve(holder, ship);
  const isTaken = holder !== undefined && !holder.isAway;
  const post = isTaken ? "guns" : wanted;
  if (player.carrier !== ship || posts.get(player) !== post) player.board(ship, post);
  posts.set(player, post);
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
  if (posts.get(player) !== "helm" || present.length === 0) return;
  relieve(player, ship);
  for (const sailor of present) sailor.toast(`${player.name} is away. “To ship” gives you the helm.`, { seconds: 6 });
}

export function forgetPost(player: Player): void {
  posts.delete(player);
  relieved.delete(player);
}

function relieve(player: Player, ship: Entity): void {
  player.board(ship, "deck");
  posts.set(player, "deck");
  relieved.add(player);
}

// Holm has moved the player by the time that this runs.
map.onInteract("sloop", (player, ship) => {
  if (player.carrier !== ship) return;
  if (posts.get(player) !== "deck") return void posts.set(player, "deck");
  if (ship.isDead) return;
  const helm = vec.add(ship.position, vec.scale(vec.ahead(ship.yaw), -HELM.astern));
  posts.set(player, flat(player.position, helm) < HELM.reach && !helmsmanOf(ship) ? "helm" : "guns");
});

map.onAlight((player) => {
  if (player.exists && player.carrier?.kind !== "sloop") forgetPost(player);
});
