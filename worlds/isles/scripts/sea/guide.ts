// What each player is told to do next.
import { map, type Player } from "holm";
import { couldInvite } from "./crews";
import { encounterMarker } from "./encounters";
import { flat, spot } from "./places";
import { helmsmanOf } from "./posts";
import { missionNear, openTo, runNear } from "./runs";
import { shipOf, sloopOf } from "./ships";
import { yardWorthVisiting } from "./shipwright";
import { ALL_SKULLS, countSkulls, tallyOf } from "./skulls";
import { show, type View } from "./view";

/** Below this share of its hull, a ship is shown the nearest chest. */
const BATTERED = 0.6;
const MOST_CHOICES = 3;

export function guide(player: Player): void {
  const view = runNear(player)?.view(player) ?? betweenIslands(player);
  const [hull, isAboard] = [sloopOf(player)?.outfit.share ?? 1, player.post !== undefined];
  const [{ gold }, skulls] = [player.data, countSkulls(player.party)];
  show(player, {
    objective: view.objective.endsWith(".") ? view.objective : `${view.objective}${crewHint(player)}`,
    counters: {
      Skulls: `${skulls} / ${ALL_SKULLS}`,
      Gold: gold > 0 || skulls > 0 ? String(gold) : undefined,
      ...view.counters,
    },
    bars: { Hull: hull, ...view.bars },
    markers: {
      Repairs: isAboard && hull < BATTERED ? map.nearby(player, 400, "repair_chest")[0] : undefined,
      ...view.markers,
    },
  });
}

function crewHint(player: Player): string {
  if (couldInvite(player)) return ". To share one ship with someone here, use “Invite”";
  const ship = player.post === "guns" ? shipOf(player) : undefined;
  return ship && !helmsmanOf(ship) ? ". Nobody is steering: “To ship” takes the helm" : "";
}

function betweenIslands(player: Player): View {
  const view = wayOn(player);
  if (!player.post) return view;
  return { ...view, markers: { ...view.markers, Shipwright: yardWorthVisiting(player), ...encounterMarker(player) } };
}

function wayOn(player: Player): View {
  const open = openTo(player.party);
  const { won } = tallyOf(player.party);
  const unwon = open.filter((it) => !won.includes(it.id));
  const choices = unwon.length > 0 ? unwon : open;
  if (choices.length === 0) return { objective: "The sea is yours" };
  if (!player.post) {
    return {
      objective: "Go aboard: walk to your sloop, or use “To ship”",
      markers: { "Your ship": shipOf(player) },
    };
  }
  choices.sort((a, b) => flat(spot(a.start), player.position) - flat(spot(b.start), player.position));
  choices.splice(MOST_CHOICES);
  const [names, here] = [choices.map((it) => it.name), missionNear(player)];
  const bar = here && here.needs > countSkulls(player.party) ? `${here.name} opens at ${here.needs} skulls. ` : "";
  return {
    objective: `${bar}Sail to ${[names.slice(0, -1).join(", "), names[names.length - 1]].filter(Boolean).join(" or ")}`,
    markers: Object.fromEntries(choices.map((it) => [it.name, spot(it.start)])),
  };
}
