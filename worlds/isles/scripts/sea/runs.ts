// Starts a mission when a party comes near its island, and ends it when they win, lose or sail away.
import { type Entity, map, type Party, type Player } from "holm";
import { MISSIONS } from "./missions/index";
import { flat, spot } from "./places";
import { type Mission, Run } from "./run";
import { shipOf } from "./ships";
import { award, countSkulls } from "./skulls";

const START_METRES = 170;
const RETRY_SECONDS = 7;

/** By party and mission. One that has ended stays a while, so that the next try does not begin at once. */
const runs = new Map<string, Run>();

/** Those that the party has enough skulls for, and that a member here has still to win. */
export function openTo(party: Party): Mission[] {
  const [skulls, { players }] = [countSkulls(party), party];
  return MISSIONS.filter(({ id, needs }) => needs <= skulls && players.some((it) => !it.data.skulls.includes(id)));
}

export function runNear(player: Player): Run | undefined {
  const { id } = player.party;
  const own = MISSIONS.flatMap((mission) => runs.get(`${id} ${mission.id}`) ?? []);
  return own
    .filter((run) => run.players.includes(player))
    .sort((a, b) => a.distanceTo(player) - b.distanceTo(player))[0];
}

/** Whether a ship that came back where it is now would be left in peace. */
export function isSafeFor(player: Player, ship: Entity): boolean {
  const run = runNear(player);
  return run ? run.distanceTo(ship) > START_METRES : !openTo(player.party).some((it) => it === missionNear(player));
}

/** The mission whose start a player is near, open or not. */
export function missionNear({ position }: Player): Mission | undefined {
  return MISSIONS.find((it) => flat(spot(it.start), position) < START_METRES);
}

export function startWhatIsNear(player: Player): void {
  const [{ party }, mission] = [player, missionNear(player)];
  const key = `${party.id} ${mission?.id}`;
  if (!mission || runs.has(key) || player.carrier?.isDead || !openTo(party).includes(mission)) return;
  const run = new Run(mission, player);
  runs.set(key, run);
  run.muster();
  void mission.play(run).then(() => {
    if (!run.end()) return;
    award(run.party, mission);
    for (const ship of run.players.map(shipOf)) if (ship && !ship.isDead) ship.health = ship.maxHealth;
    runs.delete(key);
  });
}

export function tendRuns(): void {
  for (const [key, run] of runs) {
    run.muster();
    if (run.players.length === 0) run.end();
    else if (run.players.every((it) => shipOf(it)?.isDead)) run.fail("Your ship was sunk.");
    if (run.players.length === 0 || map.time > run.endedAt + RETRY_SECONDS) runs.delete(key);
  }
}
