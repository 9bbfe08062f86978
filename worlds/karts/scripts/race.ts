// The map's script: the countdown, laps, positions and results.
import { map, vec, wait, world } from "holm";
import { waitForPlayers } from "./guests";
import { driveOn, placeOf, type Racer, racers, rescue } from "./racers";
import { format, LAPS, SECONDS, STOPS } from "./rules";

const PLACES = ["1st", "2nd", "3rd", "4th", "5th", "6th"];
/** A stop counts from this near, which is anywhere between the barriers. */
const REACH = 12;
const STUCK_SECONDS = 6;

let startedAt = 0;

runRace();

map.onTouch("boost", (player) => {
  player.sound("rev");
  map.effect("sparks", player);
});
map.onCollide("cone", (cone, other) => other && map.sound("clunk", { at: cone, pitch: 1.5 }));

// The line is the last stop of a lap, and counts only after all the others.
map.area("line").onEnter("kart", (kart) => {
  const racer = racers.find((it) => it.kart === kart);
  if (racer && isOnLastLeg(racer)) finishLap(racer);
});

/** The whole race, from top to bottom. */
async function runRace(): Promise<void> {
  await waitForPlayers();
  await countDown();
  // The queue sends nobody into a race that is under way, but a friend with the code can still take over a kart.
  map.isLocked = map.instance.queue !== undefined;
  while (!isOver()) {
    for (const racer of racers) followProgress(racer);
    showStandings();
    await wait(0.1);
  }
  map.isLocked = true;
  showStandings();
  map.objective(`${standings()[0].driver.name} wins!`);
  await wait(SECONDS.results);
  for (const player of [...map.players, ...map.spectators]) player.travel("lobby");
}

async function countDown(): Promise<void> {
  map.objective("Get ready!");
  await wait(2);
  showStandings();
  for (let left = SECONDS.countdown; left > 0; left--) {
    map.objective(`${left}…`);
    map.sound("beep");
    await wait(1);
  }
  map.objective(`Go! The race is ${LAPS} laps.`);
  map.sound("beep", { pitch: 2 });
  startedAt = map.time;
  for (const racer of racers) {
    racer.kart.isFrozen = false;
    racer.passedAt = racer.lapStartedAt = map.time;
    driveOn(racer);
  }
}

function followProgress(racer: Racer): void {
  if (!isOnLastLeg(racer) && racer.kart.distanceTo(placeOf(racer.passed)) < REACH) pass(racer);
  const isStuck = racer.seconds === undefined && map.time - racer.passedAt > STUCK_SECONDS;
  if (racer.driver.isPlayer()) racer.driver.marker("This way", isStuck ? placeOf(racer.passed) : undefined);
  else if (isStuck) rescue(racer);
}

function pass(racer: Racer): void {
  racer.passed += 1;
  racer.passedAt = map.time;
}

function finishLap(racer: Racer): void {
  const { driver, lapStartedAt } = racer;
  pass(racer);
  if (racer.seconds !== undefined) return;
  racer.lapStartedAt = map.time;
  const lapsLeft = LAPS - racer.passed / STOPS.length;
  if (lapsLeft === 0) racer.seconds = map.time - startedAt;
  if (!driver.isPlayer()) return;

  if (lapStartedAt !== undefined) {
    const seconds = Math.round((map.time - lapStartedAt) * 100) / 100;
    driver.counter("Last lap", format(seconds));
    world.leaderboard("laps").submit(driver, seconds);
  }
  driver.sound(lapsLeft > 0 ? "chime" : "cheer");
  if (lapsLeft === 1) driver.toast("Last lap!");
  if (lapsLeft > 0) return;
  driver.toast(`You finished ${PLACES[standings().indexOf(racer)]}!`, { seconds: 6 });
  map.effect("confetti", vec.add(driver.position, [0, 3, 10]), { colour: racer.computer.colour });
}

function isOnLastLeg(racer: Racer): boolean {
  return racer.passed % STOPS.length === STOPS.length - 1;
}

function isOver(): boolean {
  const { seconds } = standings()[0];
  if (seconds === undefined) return false;
  const isAnyoneRacing = racers.some((it) => it.driver.isPlayer() && it.seconds === undefined);
  return !isAnyoneRacing || map.time > startedAt + seconds + SECONDS.stragglers;
}

/** Those who have finished come first, by their times, and then the rest by how far they have come. */
function standings(): Racer[] {
  const time = (racer: Racer): number => racer.seconds ?? Number.MAX_VALUE;
  const toNextStop = (racer: Racer): number => racer.kart.distanceTo(placeOf(racer.passed));
  return racers.toSorted((a, b) => time(a) - time(b) || b.passed - a.passed || toNextStop(a) - toNextStop(b));
}

function showStandings(): void {
  const order = standings();
  const rows = order.map((it, index) => [PLACES[index], it.driver.name, it.seconds ? format(it.seconds) : ""]);
  map.scoreboard("Race", rows);
  map.instance.label = map.players.map((it) => it.name).join(", ");
  for (const [index, { driver, passed }] of order.entries()) {
    if (!driver.isPlayer()) continue;
    driver.counter("Place", PLACES[index]);
    driver.counter("Lap", `${Math.min(Math.floor(passed / STOPS.length) + 1, LAPS)} of ${LAPS}`);
  }
}
