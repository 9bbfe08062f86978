// Every player has a sloop, which their whole party may crew.
import { type Entity, map, type Player, type Vector, vec } from "holm";
import { flat, spot } from "./places";

const PENNANTS = ["#e0483a", "#f2b632", "#3f8fdd", "#52b35a", "#a565d6", "#f08a3c"];
/** Someone who arrives this near to a friend has followed their link. */
const FRIEND_METRES = 40;
const CHEST = { metres: 9, seconds: 15 };

interface Sloop {
  ship: Entity;
  /** Where it last was out of danger. */
  haven: Vector;
  mendedAt: number;
}

const sloops = new Map<Player, Sloop>();
/** The one that each player is aboard, or was last. */
const sailed = new Map<Player, Sloop>();

export function giveShip(player: Player): void {
  const { x, z, yaw, hull, aboard } = player.data.sloop;
  const isAtStart = flat(player.position, spot("port_start")) < 5;
  const isAtSea = hull > 0 && !isAtStart;
  const haven: Vector = isAtSea ? [x, 0, z] : [7.5 + 7 * player.party.players.indexOf(player), 0, 68];
  const ship = map.spawn("sloop", haven, { owner: player, yaw: isAtSea ? yaw : 0 });
  ship.tint = PENNANTS[ship.id % PENNANTS.length];
  if (isAtSea) ship.health = hull;
  const own = { ship, haven, mendedAt: -CHEST.seconds };
  sloops.set(player, own);

  const others = player.party.players.filter((it) => it !== player && sailed.has(it));
  const near = isAtStart ? undefined : others.find((it) => it.distanceTo(player) < FRIEND_METRES);
  const friend = near ?? (isAtSea && aboard === "friend" ? others.find((it) => it.carrier) : undefined);
  const sloop = (friend && sailed.get(friend)) ?? own;
  sailed.set(player, sloop);
  if (friend?.carrier === sloop.ship) player.board(sloop.ship);
  else if (!friend && isAtSea && aboard) player.board(ship, "helm");
}

export function saveShip(player: Player): void {
  const sloop = sailed.get(player);
  if (!sloop) return;
  const [{ ship }, [x, , z]] = [sloop, sloop.haven.map(Math.round)];
  const aboard = player.carrier !== ship ? "" : sloop === sloops.get(player) ? "own" : "friend";
  const now = { x, z, yaw: Math.round(ship.yaw), hull: ship.health || ship.maxHealth, aboard };
  if (JSON.stringify(now) !== JSON.stringify(player.data.sloop)) player.data.sloop = now;
}

/** Friends who sail in it go on in a ship of their own. */
export function takeShip(player: Player): void {
  saveShip(player);
  const sloop = sloops.get(player);
  sloops.delete(player);
  sailed.delete(player);
  if (!sloop) return;
  const [heir, ...others] = [...sailed.keys()].filter((it) => sailed.get(it) === sloop);
  const next = heir && launch(heir, sloop, 0);
  for (const other of next ? others : []) {
    sailed.set(other, next);
    if (other.carrier === sloop.ship) other.board(next.ship);
  }
  sloop.ship.remove();
}

export function shipOf(player: Player): Entity | undefined {
  return sailed.get(player)?.ship;
}

export function returnToShip(player: Player): void {
  const ship = shipOf(player);
  if (ship) player.board(ship, "helm");
}

/** Notes which ship a player is in, parts them from one that is no longer their party's, and mends it at a chest. */
export function tendShip(player: Player, isSafe: (ship: Entity) => boolean): void {
  const partys = player.party.players.flatMap((it) => sloops.get(it) ?? []);
  const sloop = partys.find((it) => it.ship === player.carrier) ?? sailed.get(player);
  if (!sloop) return;
  if (!partys.includes(sloop)) return void launch(player, sloop, 9);
  sailed.set(player, sloop);
  const { ship } = sloop;
  if (ship.isDead) return;
  if (flat(ship.position, sloop.haven) > 2 && isSafe(ship)) moor(sloop, ship.position);
  if (ship.health === ship.maxHealth || map.time < sloop.mendedAt + CHEST.seconds) return;
  const [chest] = map.nearby(ship, CHEST.metres, "repair_chest");
  if (!chest) return;
  [ship.health, sloop.mendedAt] = [ship.maxHealth, map.time];
  for (const sailor of ship.crew) {
    sailor.toast("Hull repaired");
    sailor.sound("bell");
    sailor.effect("firework", chest);
  }
}

function moor(sloop: Sloop, haven: Vector): void {
  sloop.haven = haven;
  sloop.ship.setHome(haven);
}

/** Brings a player's own sloop beside another. If they were aboard that, they take its helm. */
function launch(player: Player, beside: Sloop, metres: number): Sloop {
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
  sailed.set(player, own);
  if (player.carrier === beside.ship) player.board(own.ship, "helm");
  return own;
}

map.onAction("ship", (player) => {
  const sloop = sailed.get(player);
  if (sloop && player.carrier === sloop.ship && sloop !== sloops.get(player)) launch(player, sloop, 9);
  else returnToShip(player);
});

map.onDeath((victim) => {
  if (victim.kind !== "sloop") return;
  for (const sailor of victim.crew) {
    sailor.toast("Sunk! The shipwrights will have her up again in a moment.", { seconds: 5 });
    sailor.sound("sink");
  }
});
