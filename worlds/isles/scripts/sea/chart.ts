// Pins on the chart, which show each island as won, open or locked, and where the shipwrights are.
import { map, type Player } from "holm";
import { MISSIONS } from "./missions/index";
import { type AreaName, spot } from "./places";
import type { Mission } from "./run";
import { countSkulls } from "./skulls";
import { YARDS } from "./yards";

export type Standing = "won" | "open" | "locked";

const COLOURS = { won: "#6fd878", open: "#ffc94a", locked: "#c4c9d1", yard: "#8fd0ff" };

/** What each player's pins were last drawn from. */
const drawn = new WeakMap<Player, string>();

export function standingOf(player: Player, { id, needs }: Mission, skulls: number): Standing {
  if (player.data.skulls.includes(id)) return "won";
  return needs <= skulls ? "open" : "locked";
}

export function tendChart(player: Player): void {
  const skulls = countSkulls(player.party);
  const source = `${skulls} ${player.data.skulls.length}`;
  if (drawn.get(player) === source) return;
  drawn.set(player, source);
  for (const mission of MISSIONS) {
    const standing = standingOf(player, mission, skulls);
    const pin = { won: "✓", open: "!", locked: String(mission.needs) }[standing];
    player.marker(`pin ${mission.id}`, spot(`${mission.id}_beach` as AreaName), { pin, colour: COLOURS[standing] });
  }
}

for (const { at, wants } of YARDS)
  map.marker(`pin yard ${wants?.id ?? "quay"}`, at, { pin: "$", colour: COLOURS.yard });
