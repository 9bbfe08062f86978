// What each player is told to do next.
import { map, type Player } from "holm";
import { flat, spot } from "./places";
import { missionNear, openTo, runNear } from "./runs";
import { shipOf } from "./ships";
import { ALL_SKULLS, countSkulls, partyHas } from "./skulls";
import { show, type View } from "./view";

/** Below this share of its hull, a ship is shown the nearest chest. */
const BATTERED = 0.6;
const MOST_CHOICES = 3;

export function guide(player: Player): void {
  const ship = shipOf(player);
  const view = runNear(player)?.view(player) ?? wayOn(player);
  const hull = ship ? ship.health / ship.maxHealth : 1;
  const isAboard = ship !== undefined && player.carrier === ship;
  show(player, {
    objective: view.objective,
    counters: { Skulls: `${countSkulls(player.party)} / ${ALL_SKULLS}`, ...view.counters },
    bars: { Hull: hull, ...view.bars },
    markers: {
      Repairs: isAboard && hull < BATTERED ? map.nearby(player, 400, "repair_chest")[0] : undefined,
      ...view.markers,
    },
  });
}

function wayOn(player: Player): View {
  const open = openTo(player.party);
  const unwon = open.filter((it) => !partyHas(player.party, it.id));
  const choices = unwon.length > 0 ? unwon : open;
  if (choices.length === 0) return { objective: "The sea is yours" };
  if (!player.carrier) {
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
