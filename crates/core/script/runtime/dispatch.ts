/** What the server calls. Each event queues its handlers and runs the first. */
import "./globals";
import { areas } from "./area";
import { entityOf, known } from "./entity";
import { beginCall, hasJobs, restoreQueue, runNext, setQueueAside, state } from "./jobs";
import { listeners, MESSAGE_NAMES, type Ray, shoot } from "./map";
import { catalogue, native } from "./native";
import { Player } from "./player";
import { settle } from "./promises";
import { fit } from "./shapes";
import { enqueueTimer } from "./timers";

export { hasJobs, recover } from "./jobs";
export { runAgain } from "./update";

/** Entities come as handles, and -1 is nobody. */
type Receiver = (subject: number, a: number, b: number, text: string) => void;

function withPlayer(receive: (player: Player, a: number, b: number, text: string) => void): Receiver {
  return (subject, a, b, text) => {
    const player = known.get(subject);
    if (player instanceof Player) receive(player, a, b, text);
  };
}

function crossing(way: "entering" | "leaving"): Receiver {
  return (subject, area) => {
    const byKind = areas[area][way];
    const entity = byKind.length > 0 ? entityOf(subject) : undefined;
    if (entity) byKind[entity.kindIndex]?.emit([entity]);
  };
}

/** By the names in `Signal` of `src/signal.rs`, and in their order. */
const EVENTS: Receiver[] = Object.values({
  next: () => {},
  timer: (_, id) => enqueueTimer(id),
  entered: crossing("entering"),
  left: crossing("leaving"),
  interacted: withPlayer((player, handle) => {
    const entity = entityOf(handle);
    entity?.interactions?.emit([player]);
    if (entity) listeners.interact[entity.kindIndex].emit([player, entity as never]);
  }),
  touched: withPlayer((player, handle) => {
    const entity = entityOf(handle);
    if (entity) listeners.touch[entity.kindIndex].emit([player, entity as never]);
  }),
  acted: withPlayer((player, action) => {
    const [x, y, z, dx, dy, dz, ticksAgo] = native.aim();
    const ray: Ray = { from: [x, y, z], direction: [dx, dy, dz], ticksAgo };
    listeners.action[action].emit([
      player,
      { from: ray.from, direction: ray.direction, hit: (it) => shoot(ray, it, player) },
    ]);
  }),
  hit: (subject, attacker, amount) => {
    const [victim, by] = [entityOf(subject), entityOf(attacker)];
    victim?.hits?.emit([amount, by]);
    if (victim) listeners.hit.emit([victim, amount, by]);
  },
  died: (subject, attacker) => {
    const [victim, by] = [entityOf(subject), entityOf(attacker)];
    victim?.deaths?.emit([by]);
    if (victim) listeners.death.emit([victim, by]);
  },
  respawned: (subject) => {
    const entity = entityOf(subject);
    if (entity) listeners.respawn.emit([entity]);
  },
  gone: (subject) => {
    const entity = known.get(subject);
    if (entity instanceof Player) state.leaving = undefined;
    entity?.forget();
  },
  stopped: (subject, hasArrived) => known.get(subject)?.endWalk(hasArrived > 0),
  joined: withPlayer((player) => listeners.join.emit([player])),
  leaving: withPlayer((player) => {
    state.leaving = `player ${player.account}`;
    listeners.leave.emit([player]);
  }),
  partyChanged: withPlayer((player) => listeners.party.emit([player])),
  command: withPlayer((player, _, __, json) => {
    const [name, text] = JSON.parse(json);
    listeners.command.get(name)?.emit([player, text]);
  }),
  answered: withPlayer((player, dialogue, choice) => player.hearAnswer(dialogue, choice)),
  message: withPlayer((player, index, _, json) => {
    const name = MESSAGE_NAMES[index];
    let message: unknown;
    try {
      message = fit(catalogue.messages[name], JSON.parse(json), name);
    } catch (error) {
      // Anyone can send anything, so this is the sender's problem and no failure of the script.
      player.screen.say(`The server refused a message: ${(error as Error).message}`.slice(0, 300));
      return;
    }
    listeners.message[index].emit([player, message]);
  }),
  settled: (_, id, outcome, text) => settle(id, outcome, text),
} satisfies Record<string, Receiver>);

/** The signals after those, which run no handler. */
const NOTICES: Receiver[] = Object.values({
  addPlayer: (subject, _, __, json) => {
    const { account, party } = JSON.parse(json);
    new Player(subject, account).setParty(party);
  },
  setParty: withPlayer((player, _, __, json) => player.setParty(JSON.parse(json))),
  setQueueAside: (subject) => setQueueAside(known.get(subject)),
  restoreQueue,
} satisfies Record<string, Receiver>);

/** `lastSteps` is what the handler before this has used. Returns whether more handlers are waiting. */
export function dispatch(
  signal: number,
  subject: number,
  a: number,
  b: number,
  text: string,
  lastSteps: number,
): boolean {
  beginCall(lastSteps);
  if (signal < EVENTS.length) {
    EVENTS[signal](subject, a, b, text);
    runNext();
  } else {
    NOTICES[signal - EVENTS.length](subject, a, b, text);
  }
  return hasJobs();
}
