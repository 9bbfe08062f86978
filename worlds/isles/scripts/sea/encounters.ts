// What a ship meets between islands: salvage to steer for, strongboxes to shoot open, and corsairs.
import { type Entity, map, type Player, type Vector, vec } from "holm";
import { hold, isAwaited } from "./absence";
import { lightShip } from "./lanterns";
import { flat, spot } from "./places";
import { healthOf, isAlive, nearest } from "./run";
import { openTo, runNear } from "./runs";
import { cargoFor, LOST_METRES, setAdrift } from "./salvage";
import { type Sloop, sloopOf } from "./ships";
import { countSkulls } from "./skulls";

interface Encounter {
  marker: string;
  /** It is said once on each visit. */
  hint: string;
  /** It appears this far ahead, and between these distances to either side. */
  ahead: number;
  aside: [number, number];
  spawn(owner: Player, at: Vector, ship: Entity): Entity;
}

const SALVAGE: Encounter = {
  marker: "Salvage",
  hint: "Cargo adrift! Sail close to haul it aboard.",
  ahead: 120,
  aside: [10, 30],
  spawn: setAdrift,
};
const STRONGBOX: Encounter = {
  marker: "Strongbox",
  hint: "A strongbox on a raft! Shoot it open as you pass.",
  ahead: 130,
  aside: [30, 45],
  spawn: (owner, at) => map.spawn("strongbox", at, { owner, audience: "party" }),
};
const CORSAIR: Encounter = {
  marker: "Enemy",
  hint: "A corsair! Sink her for her gold, or outrun her.",
  ahead: 190,
  aside: [50, 80],
  spawn(owner, at, ship) {
    const corsair = map.spawn("cutter", at, { owner, audience: "party", name: "Corsair" });
    corsair.lookAt(ship);
    corsair.follow(ship, { within: LOST_METRES });
    lightShip(corsair);
    return corsair;
  },
};

const ORDER = [SALVAGE, STRONGBOX, SALVAGE, CORSAIR, STRONGBOX, SALVAGE, STRONGBOX, SALVAGE, CORSAIR];
/** A ship meets something after each stretch of open sea that is this long. */
const STRETCH_METRES = 130;
/** A corsair leaves beginners and battered ships alone, and keeps clear of missions that are open. */
const FAIR_FIGHT = { skulls: 2, hull: 0.6, metres: 240 };

interface Voyage {
  /** Where the ship last met something. */
  from: Vector;
  count: number;
  near: Map<Entity, Encounter>;
}

const voyages = new Map<Sloop, Voyage>();
const told = new WeakMap<Player, Set<Encounter>>();

/** A marker for the nearest thing that a player's ship has met or sunk, and has not left astern. */
export function encounterMarker(player: Player): Record<string, Entity> {
  const sloop = sloopOf(player);
  if (!sloop) return {};
  const near = voyages.get(sloop)?.near ?? new Map<Entity, Encounter>();
  const [ahead, { position }] = [vec.ahead(sloop.ship.yaw), sloop.ship];
  const isLeft = (it: Entity): boolean => flat(it.position, vec.add(position, vec.scale(ahead, 60))) > 130;
  const entity = nearest(
    [...near.keys(), ...cargoFor(player)].filter((it) => isAlive(it) && (near.get(it) === CORSAIR || !isLeft(it))),
    player,
  );
  return entity ? { [(near.get(entity) ?? SALVAGE).marker]: entity } : {};
}

export function tendVoyage(sloop: Sloop): void {
  const { ship } = sloop;
  const [{ position }, crew, voyage] = [ship, sloop.sailors.filter((it) => it.post), voyages.get(sloop)];
  if (!voyage) return void voyages.set(sloop, { from: position, count: 0, near: new Map() });
  const isBusy = crew.some(runNear) || ship.isDead;
  for (const [entity, encounter] of voyage.near) {
    const isOver = encounter === CORSAIR && (isBusy || crew.length === 0);
    if (!isAlive(entity)) voyage.near.delete(entity);
    else if (encounter !== SALVAGE && (isOver || entity.distanceTo(ship) > LOST_METRES)) entity.remove();
    else if (encounter === CORSAIR) hold(entity, crew.every(isAwaited));
  }
  if (isBusy || crew.length === 0 || flat(position, voyage.from) < STRETCH_METRES) return;
  // A new player sails to the first island undisturbed, and a fight is enough by itself.
  if (countSkulls(crew[0].party) === 0 || [...voyage.near.values()].includes(CORSAIR)) return;
  meet(voyage, ship, crew);
}

/** Takes away what a ship has met, except the salvage, which goes by itself. */
export function endVoyage(sloop: Sloop): void {
  for (const [entity, encounter] of voyages.get(sloop)?.near ?? []) {
    if (encounter !== SALVAGE && isAlive(entity)) entity.remove();
  }
  voyages.delete(sloop);
}

function meet(voyage: Voyage, ship: Entity, crew: Player[]): void {
  const next = ORDER[voyage.count % ORDER.length];
  const encounter = next === CORSAIR && !isFairFight(crew[0], ship) ? STRONGBOX : next;
  const [{ position, yaw }, [least, most]] = [ship, encounter.aside];
  const aside = (least + Math.random() * (most - least)) * (Math.random() < 0.5 ? -1 : 1);
  const at = vec.add(
    position,
    vec.add(vec.scale(vec.ahead(yaw), encounter.ahead), vec.scale(vec.ahead(yaw + 90), aside)),
  );
  if (!isOpenWater(at)) return;
  voyage.near.set(encounter.spawn(crew[0], at, ship), encounter);
  [voyage.from, voyage.count] = [position, voyage.count + 1];
  for (const player of crew) {
    const known = told.get(player) ?? new Set();
    if (encounter === CORSAIR || !known.has(encounter)) player.toast(encounter.hint, { seconds: 5 });
    told.set(player, known.add(encounter));
  }
}

function isFairFight({ party }: Player, ship: Entity): boolean {
  if (countSkulls(party) < FAIR_FIGHT.skulls || healthOf(ship) < FAIR_FIGHT.hull) return false;
  const ahead = vec.add(ship.position, vec.scale(vec.ahead(ship.yaw), CORSAIR.ahead / 2));
  return openTo(party).every(({ start }) => flat(spot(start), ahead) > FAIR_FIGHT.metres);
}

function isOpenWater(at: Vector): boolean {
  return [0, 120, 240].every((bearing) => {
    const [x, , z] = vec.add(at, vec.scale(vec.ahead(bearing), 12));
    return !map.ray([x, 150, z], [0, -1, 0], { reach: 153, kind: "block" });
  });
}
