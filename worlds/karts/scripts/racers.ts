// The karts, and who drives them. A player takes over a kart from the computer, and hands it back on leaving.
import { type Entity, map, type Player, type Vector, vec } from "holm";
import { DRIVERS, STOPS } from "./rules";

export interface Racer {
  kart: Entity<"kart">;
  computer: (typeof DRIVERS)[number];
  /** A player, or the figure that stands for the computer. */
  driver: Player | Entity<"driver">;
  /** How many stops it has passed in this race, and when it passed the last. */
  passed: number;
  passedAt: number;
  /** Undefined if the driver has changed during this lap. */
  lapStartedAt?: number;
  /** Its time for the race, once it has finished. */
  seconds?: number;
}

export const racers: Racer[] = DRIVERS.map((computer, index) => {
  const kart = map.spawn("kart", [index % 2 ? -73 : -67, -5 - index * 3], { yaw: 0 });
  kart.isFrozen = true;
  kart.tint = computer.colour;
  return { kart, computer, driver: seatComputer(kart, computer), passed: 0, passedAt: 0 };
});

map.onJoin((player) => {
  const [racer] = racers.filter((it) => !it.driver.isPlayer()).slice(-1);
  racer.driver.remove();
  racer.driver = player;
  racer.lapStartedAt = undefined;
  racer.kart.stop();
  racer.kart.setMovement();
  player.tint = racer.computer.colour;
  player.board(racer.kart, "helm");
});

map.onLeave((player) => {
  const racer = racerOf(player);
  player.teleport(racer.kart);
  racer.driver = seatComputer(racer.kart, racer.computer);
  driveOn(racer);
});

map.onAction("rescue", (player) => {
  if (!player.carrier?.isFrozen) rescue(racerOf(player));
});

/** Stops are counted on from lap to lap. */
export function placeOf(stop: number): Vector {
  const [x, z] = STOPS[(stop + STOPS.length) % STOPS.length];
  return [x, 0, z];
}

function yawAt(stop: number): number {
  return vec.yaw(vec.sub(placeOf(stop + 1), placeOf(stop - 1)));
}

/** Sends the computer round the circuit from where the kart is. It has no say while a player drives. */
export function driveOn(racer: Racer): void {
  const stops = STOPS.map((_, ahead) => racer.passed + ahead);
  const inLane = (stop: number) => vec.add(placeOf(stop), vec.scale(vec.ahead(yawAt(stop) + 90), racer.computer.lane));
  if (!racer.driver.isPlayer()) racer.kart.patrol(stops.map(inLane));
}

/** Puts a kart back at the last stop that it passed. */
export function rescue(racer: Racer): void {
  racer.kart.teleport(placeOf(racer.passed - 1), { yaw: yawAt(racer.passed - 1) });
  racer.passedAt = map.time;
  driveOn(racer);
}

function racerOf(player: Player): Racer {
  return racers.filter((it) => it.driver === player)[0];
}

function seatComputer(kart: Entity<"kart">, { name, colour, speed }: Racer["computer"]): Entity<"driver"> {
  const driver = map.spawn("driver", kart, { name });
  driver.tint = colour;
  driver.board(kart);
  kart.setMovement({ speed });
  return driver;
}
