// The logbook: the key to the chart, the state of each island, the hold, and the choice of a crew.
import { map, type Panel, type Part, type Player } from "holm";
import { type Standing, standingOf } from "./chart";
import { sailWith } from "./crews";
import { MISSIONS } from "./missions/index";
import { leaveCrew, returnToShip, sloopOf } from "./ships";
import { means, openShop } from "./shipwright";
import { countSkulls } from "./skulls";
import { GOODS } from "./wares";
import { yardWithin } from "./yards";

const INKS: Record<Standing, string> = { won: "#23742e", open: "#a35f00", locked: "#6d675c" };

function logbook(player: Player): Panel {
  const [yard, sloop] = [yardWithin(player), sloopOf(player)];
  const launch = (): void => {
    leaveCrew(player);
    returnToShip(player);
  };
  const join = (friend: Player): Part => closing(player, `Sail with ${friend.name}`, () => sailWith(player, friend));
  const friends = player.party.players.filter((it) => sloopOf(it) !== sloop);
  const crew: Part[] = [
    "A whole party can share one ship: one steers, and the others fire the guns and patch leaks. Everyone near gets all of the plunder.",
    ...friends.map(join),
    player.party.players.length === 1 && "Use “Invite” to bring a friend into your party.",
  ];
  return {
    title: "Logbook",
    items: [
      yard && { button: "Trade with the shipwright", onPress: () => openShop(player, yard) },
      sloop?.owner !== player && closing(player, "Take my own sloop", launch),
      { tabs: { Islands: islands(player), Hold: hold(player), Crew: crew } },
    ],
  };
}

/** A button that closes the logbook as it acts. */
function closing(player: Player, button: string, act: () => void): Part {
  const onPress = (): void => {
    player.panel("logbook", undefined);
    act();
  };
  return { button, onPress };
}

function islands(player: Player): Part[] {
  const skulls = countSkulls(player.party);
  const rows = MISSIONS.map((mission): Part => {
    const standing = standingOf(player, mission, skulls);
    const text = { won: "✓ Won", open: "! Open", locked: `Skulls needed: ${mission.needs}` }[standing];
    return { row: [mission.name, { text, colour: INKS[standing] }] };
  });
  const key = "On the chart, ✓ is won, ! is open and $ is a shipwright. A number is how many skulls open an island.";
  return [{ text: key, style: "quiet" }, { list: rows }];
}

function hold(player: Player): Part[] {
  const rows = GOODS.map(({ id, name, soldNear }): Part => {
    const about: Part[] = [name, { text: `Fetches double near ${soldNear}`, style: "quiet" }];
    return { row: [{ icon: id, count: player.data.cargo[id] }, { list: about }] };
  });
  return [means(player), { list: rows }];
}

map.onAction("logbook", (player) => {
  player.panel("shipwright", undefined);
  player.panel("logbook", player.hasPanel("logbook") ? undefined : () => logbook(player));
});
