// The lanterns of ships, the quay and the shipyards, which are lit only while it is dark.
import { type Entity, every, map } from "holm";

const DARK = { from: 18, until: 6 };
const AMBER = "#ffc27a";
const LAMP = { colour: AMBER, intensity: 32, range: 20, flicker: 0.12 };
/** It hangs a little inboard of the stern, so that it lights the deck and the sails. */
const LANTERN = { intensity: 42, range: 22, flicker: 0.15, offset: [0, 4.4, -5.4] } as const;

/** The colour of each ship's lantern. */
const ships = new Map<Entity, string>();
let isDark = false;

export function lightShip(ship: Entity, colour = AMBER): void {
  ships.set(ship, colour);
  if (isDark) ship.setLight({ ...LANTERN, colour });
}

function tendLanterns(): void {
  for (const ship of ships.keys()) if (!ship.exists) ships.delete(ship);
  if (isDark === (map.hour >= DARK.from || map.hour < DARK.until)) return;
  isDark = !isDark;
  for (const lamp of map.entities("lamp")) lamp.setLight(isDark && LAMP);
  for (const [ship, colour] of ships) ship.setLight(isDark && { ...LANTERN, colour });
}

every(2, tendLanterns);
