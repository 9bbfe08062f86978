import type { Entity, Kind } from "holm";

const SHIPS: Kind[] = ["sloop", "merchant", "rival", "raider", "cutter", "flagship"];
const ACTORS: Kind[] = [...SHIPS, "shore_gun", "crab", "watchman"];

export function isShip({ kind }: Entity): boolean {
  return SHIPS.includes(kind);
}

/** Whether it moves or fires by itself. */
export function isActor({ kind }: Entity): boolean {
  return ACTORS.includes(kind);
}
