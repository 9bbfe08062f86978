// Every player has a sloop, which their whole party may crew.
import { type Entity, map, type Player, vec } from "holm";
import { flat, spot } from "./places";

const PENNANTS = ["#e0483a", "#f2b632", "#3f8fdd", "#52b35a", "#a565d6", "#f08a3c"];
/** Someone who arrives this near to a friend's ship is put aboard it. */
const BOARDING_METRES = 40;

const sloops = new Map<Player, Entity<"sloop">>();
const lastAboard = new Map<Player, Entity>();

export function giveShip(player: Player): void {
  const saved = player.data.sloop;
  const isInPort = flat(player.position, spot("port_start")) < 40 && !player.carrier;
  const berth = [7.5 + 7 * player.party.players.indexOf(player), 68] as const;
  const friends = player.party.players.map((it) => it.carrier);
  const friendsShip = friends.find((it) => it?.kind === "sloop" && it.distanceTo(player) < BOARDING_METRES);
  const isAtSea = !isInPort && saved.hull > 0;
  const at = isAtSea ? ([saved.x, saved.z] as const) : berth;
  const sloop = map.spawn("sloop", at, { owner: player, yaw: isAtSea ? saved.yaw : 0 });
  sloop.tint = PENNANTS[sloop.id % PENNANTS.length];
  if (isAtSea) sloop.health = saved.hull;
  sloops.set(player, sloop);
  if (friendsShip) player.board(friendsShip);
  else if (isAtSea && sloop.distanceTo(player) < BOARDING_METRES) player.board(sloop, "helm");
}

export function saveShip(player: Player): void {
  const sloop = sloops.get(player);
  if (!sloop) return;
  const [x, , z] = sloop.position.map(Math.round);
  const now = { x, z, yaw: Math.round(sloop.yaw), hull: sloop.health || sloop.maxHealth };
  if (JSON.stringify(now) !== JSON.stringify(player.data.sloop)) player.data.sloop = now;
}

/** Friends who are aboard it go on in a ship of their own. */
export function takeShip(player: Player): void {
  saveShip(player);
  const sloop = sloops.get(player);
  const [heir, ...others] = sloop?.crew.filter((it) => it !== player) ?? [];
  const next = sloop && heir && launch(heir, sloop, 0);
  for (const other of next ? others : []) other.board(next as Entity);
  sloop?.remove();
  sloops.delete(player);
  lastAboard.delete(player);
}

/** The one that they are aboard, or were last. */
export function shipOf(player: Player): Entity | undefined {
  if (player.carrier?.kind === "sloop") lastAboard.set(player, player.carrier);
  const last = lastAboard.get(player);
  const isStillTheirs = player.party.players.some((it) => sloops.get(it) === last);
  return isStillTheirs ? last : sloops.get(player);
}

export function returnToShip(player: Player): void {
  const ship = shipOf(player);
  if (ship) player.board(ship, "helm");
}

/** Brings a player's own sloop beside another, and puts them at its helm. */
function launch(player: Player, beside: Entity, metres: number): Entity | undefined {
  const own = sloops.get(player);
  if (!own) return undefined;
  const abeam = [90, -90].map((turn) => vec.ahead(beside.yaw + turn));
  const [x, , z] = beside.position;
  const clear = abeam.find((way) => !map.ray([x, -0.5, z], way, { reach: metres + 6, kind: "block" }));
  const at = vec.add(beside.position, vec.scale(clear ?? [0, 0, 0], metres));
  if (own.isDead) own.respawn(at);
  own.teleport(at, { yaw: beside.yaw });
  player.board(own, "helm");
  return own;
}

map.onAction("ship", (player) => {
  const ship = shipOf(player);
  if (ship && player.carrier === ship && ship !== sloops.get(player)) launch(player, ship, 9);
  else returnToShip(player);
});

map.onTouch("repair_chest", (player, chest) => {
  const ship = player.carrier;
  if (ship?.kind !== "sloop" || ship.isDead || ship.health === ship.maxHealth) return;
  ship.health = ship.maxHealth;
  for (const sailor of ship.crew) {
    sailor.toast("Hull repaired");
    sailor.sound("bell");
    sailor.effect("firework", chest);
  }
});

map.onDeath((victim) => {
  if (victim.kind !== "sloop") return;
  for (const sailor of victim.crew) {
    sailor.toast("Sunk! The shipwrights will have her up again in a moment.", { seconds: 5 });
    sailor.sound("sink");
  }
});
