/** What the server calls. Each event queues its handlers and runs the first. */
import "./globals";
import type { Met } from "holm";
import { hearAction, releaseAll } from "./actions";
import { areas } from "./area";
import { hearBroadcast } from "./broadcasts";
import { type Entity, entityOf, known } from "./entity";
import type { Call } from "./generated/calls";
import { beginCall, hasJobs, restoreQueue, runNext, setQueueAside, soon, state } from "./jobs";
import { listeners, MESSAGE_NAMES } from "./map";
import { catalogue } from "./native";
import { Player, players } from "./player";
import { settle } from "./promises";
import { sweep } from "./saved-entities";
import { fit } from "./shapes";
import { enqueueTimer } from "./timers";
import { hearWebhook } from "./webhooks";

export { hasJobs, recover } from "./jobs";
export { runAgain } from "./update";

type PlayerEvent = Extract<Call, { player: number }>;

/** Without a call, this just runs the next handler. `lastSteps` is what the last one used. Returns whether more are waiting. */
export function dispatch(call: Call | undefined, lastSteps: number): boolean {
  beginCall(lastSteps);
  switch (call?.type) {
    case "addPlayer":
      new Player(call.player, call.account, call.team, call.isSpectator).setParty(call.party);
      break;
    case "setParty":
      playerOf(call.player)?.setParty(call.party);
      break;
    case "setQueueAside":
      setQueueAside(known.get(call.player));
      break;
    case "restoreQueue":
      restoreQueue();
      break;
    default:
      if (call && "player" in call) hearOfPlayer(call);
      else if (call) hear(call);
      runNext();
  }
  return hasJobs();
}

function playerOf(handle: number): Player | undefined {
  const entity = known.get(handle);
  return entity instanceof Player ? entity : undefined;
}

function attackerOf(handle: number | null): Entity | undefined {
  return handle === null ? undefined : entityOf(handle);
}

function hear(call: Exclude<Call, PlayerEvent>): void {
  switch (call.type) {
    case "timer":
      enqueueTimer(call.id);
      break;
    case "entered":
    case "left": {
      const [area, player] = [areas[call.area], playerOf(call.entity)];
      const byKind = area[call.type === "entered" ? "entering" : "leaving"];
      const entity = byKind.length > 0 ? entityOf(call.entity) : undefined;
      if (entity) byKind[entity.kindIndex]?.emit([entity]);
      if (player) listeners[call.type].emit(area, [player, area]);
      break;
    }
    case "collided": {
      const entity = entityOf(call.entity);
      const met: Met = [attackerOf(call.other), { point: call.point, speed: call.speed }];
      entity?.collisions?.emit(met);
      if (entity) listeners.collide.emit(entity, [entity as never, ...met]);
      break;
    }
    case "fell": {
      const entity = entityOf(call.entity);
      if (entity) listeners.fall.emit([entity]);
      break;
    }
    case "hit": {
      const [victim, by] = [entityOf(call.entity), attackerOf(call.by)];
      victim?.hits?.emit([call.amount, by]);
      if (victim) listeners.hit.emit([victim, call.amount, by]);
      break;
    }
    case "died": {
      const [victim, by] = [entityOf(call.entity), attackerOf(call.by)];
      victim?.deaths?.emit([by]);
      if (victim) listeners.death.emit([victim, by]);
      break;
    }
    case "respawned": {
      const entity = entityOf(call.entity);
      if (entity) listeners.respawn.emit([entity]);
      break;
    }
    case "gone":
      if (playerOf(call.entity)) state.leaving = undefined;
      known.get(call.entity)?.forget();
      break;
    case "stopped":
      known.get(call.entity)?.endWalk(call.hasArrived);
      break;
    case "noticed":
      if ("webhook" in call.notice) hearWebhook(call.notice.webhook);
      else hearBroadcast(call.notice.broadcast);
      break;
    case "settled":
      settle(call.promise, call.outcome, call.text);
  }
}

function hearOfPlayer(call: PlayerEvent): void {
  const player = playerOf(call.player);
  if (!player) return;
  switch (call.type) {
    case "interacted": {
      const entity = entityOf(call.with);
      player.dialogue.lastUsed = entity;
      entity?.interactions?.emit([player]);
      if (entity) listeners.interact.emit(entity, [player, entity as never]);
      break;
    }
    case "touched": {
      const entity = entityOf(call.with);
      entity?.touches?.emit([player]);
      if (entity) listeners.touch.emit(entity, [player, entity as never]);
      break;
    }
    case "boarded":
    case "alighted": {
      const carrier = entityOf(call.carrier);
      if (carrier) listeners[call.type].emit([player, carrier]);
      break;
    }
    case "acted":
      hearAction(player, call);
      break;
    case "disconnected": {
      const hasChanged = player.isAway !== call.isAway;
      player.setAway(call.isAway);
      releaseAll(player);
      if (hasChanged) listeners[call.isAway ? "away" : "returned"].emit([player]);
      break;
    }
    case "pressed":
      if (!player.placer.hear(call.key, call.numbers)) player.panels.hear(call.key, call.turn, call);
      return;
    case "joined":
      if (player.isSpectator) listeners.spectate.emit([player]);
      else player.join();
      player.panels.greet();
      break;
    case "leaving":
      state.leaving = `player ${player.account}`;
      releaseAll(player);
      if (player.hasJoined) listeners.leave.emit([player]);
      // The map's clock is about to stop.
      if (players.size === 1) soon(sweep);
      return;
    case "partyChanged":
      listeners.party.emit([player]);
      break;
    case "command":
      listeners.command.get(call.name)?.emit([player, call.text]);
      break;
    case "answered":
      player.dialogue.hear(call.dialogue, call.choice ?? -1);
      break;
    case "message":
      hearMessage(player, call.index, call.json);
  }
  player.panels.refreshSoon();
}

function hearMessage(player: Player, index: number, json: string): void {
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
}
