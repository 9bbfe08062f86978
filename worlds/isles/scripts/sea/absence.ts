// Nothing is lost by a reload or a lost connection: what threatens a player waits until they can play again.
import { type Cancel, type Entity, map, type Player } from "holm";
import { isShip } from "./kinds";

/** A page takes a while to load after it has connected. The wait ends sooner if its player moves or hits something. */
const LOADING_SECONDS = 6;
/** A ship that was only frozen would coast for some 30 m. */
const BRAKE = { speed: 0, acceleration: 25 };

/** When the wait for each player ends. */
const awaited = new Map<Player, number>();
const held = new Map<Entity, Cancel | undefined>();

/** Whether a player is away, or has only just come back. */
export function isAwaited(player: Player): boolean {
  return player.isAway || awaited.has(player);
}

export function tendAbsence(player: Player): void {
  if (player.isAway) return void awaited.set(player, map.time + LOADING_SECONDS);
  const until = awaited.get(player);
  if (until === undefined) return;
  const [x, , z] = (player.carrier ?? player).velocity;
  if (map.time > until || Math.hypot(x, z) > 0.5) awaited.delete(player);
}

export function forgetAbsence(player: Player): void {
  awaited.delete(player);
  for (const entity of held.keys()) if (!entity.exists) held.delete(entity);
}

/** Stops something dead and silences its guns, or lets it go on with what it was doing. */
export function hold(entity: Entity, isHeld: boolean): void {
  if (isHeld === held.has(entity) || !entity.exists) return;
  entity.isFrozen = isHeld;
  if (isHeld) return void held.set(entity, isShip(entity) ? entity.modifyMovement(BRAKE) : undefined);
  held.get(entity)?.();
  held.delete(entity);
}

map.onHit((_victim, _amount, by) => {
  if (by?.exists && by.isPlayer()) awaited.delete(by);
});
