// Starts a mission when a party comes near its island, and ends it when they win, lose or sail away.
import { type Entity, map, type Party, type Player } from "holm";
import { MISSIONS } from "./missions/index";
import { flat, spot } from "./places";
import { payForSkulls } from "./purse";
import { type Mission, Run } from "./run";
import { shipOf } from "./ships";
import { award, type Tally, tallyOf } from "./skulls";

const START_METRES = 170;
const RETRY_SECONDS = 7;

/** By party and mission. One that has ended stays a while, so that the next try does not begin at once. */
const runs = new Map<string, Run>();
const nearestRuns = new Map<Player, Run>();
const opened = new WeakMap<Tally, Mission[]>();

/** Those that the party has enough skulls for, and that a member here has still to win. */
export function openTo(party: Party): Mission[] {
  const tally = tallyOf(party);
  const skulls = tally.won.length;
  const open = opened.get(tally) ?? MISSIONS.filter(({ id, needs }) => needs <= skulls && !tally.wonByAll.includes(id));
  opened.set(tally, open);
  return open;
}

export function runNear(player: Player): Run | undefined {
  return nearestRuns.get(player);
}

/** Whether a ship that came back where it is now would be left in peace. */
export function isSafeFor(player: Player, ship: Entity): boolean {
  const run = runNear(player);
  if (run) return !run.mission.isGuarded || run.distanceTo(ship) > START_METRES;
  return !openTo(player.party).some((it) => it.isGuarded && flat(spot(it.start), ship.position) < START_METRES);
}

/** The mission whose start a player is near, open or not. */
export function missionNear({ position }: Player): Mission | undefined {
  return MISSIONS.find((it) => flat(spot(it.start), position) < START_METRES);
}

export function startWhatIsNear(player: Player): void {
  const { party, position } = player;
  const mission = openTo(party).find((it) => flat(spot(it.start), position) < START_METRES);
  const key = `${party.id} ${mission?.id}`;
  if (!mission || runs.has(key) || player.carrier?.isDead) return;
  const run = new Run(mission, player);
  runs.set(key, run);
  run.muster();
  noteNearest(run);
  void mission.play(run).then(() => {
    if (!run.end()) return;
    award(run.party, mission);
    run.party.players.forEach(payForSkulls);
    for (const ship of run.players.map(shipOf)) if (ship && !ship.isDead) ship.health = ship.maxHealth;
    runs.delete(key);
    for (const player of run.players) nearestRuns.delete(player);
  });
}

export function tendRuns(): void {
  nearestRuns.clear();
  for (const [key, run] of runs) {
    run.muster();
    if (run.players.length === 0) run.end();
    if (run.players.length === 0 || map.time > run.endedAt + RETRY_SECONDS) runs.delete(key);
    else noteNearest(run);
  }
}

function noteNearest(run: Run): void {
  for (const player of run.players) {
    const other = nearestRuns.get(player);
    if (!other || run.distanceTo(player) < other.distanceTo(player)) nearestRuns.set(player, run);
  }
}

map.onDeath((victim) => {
  if (victim.kind !== "sloop") return;
  for (const run of runs.values()) {
    const ships = run.players.map(shipOf);
    if (ships.includes(victim) && ships.every((it) => it?.isDead)) run.fail("Your ship was sunk.");
  }
});
