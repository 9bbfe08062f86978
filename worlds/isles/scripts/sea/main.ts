// The pirate sea: thirteen islands, each with a mission that is played for a skull.
import { every, map, type Player } from "holm";
import { guide } from "./guide";
import { isSafeFor, startWhatIsNear, tendRuns } from "./runs";
import { giveShip, saveShip, takeShip, tendShip } from "./ships";
import { countSkulls, shareSkulls } from "./skulls";
import { forgetScreen } from "./view";

map.onJoin((player) => {
  shareSkulls(player);
  giveShip(player);
  guide(player);
});

map.onParty(shareSkulls);

map.onLeave((player) => {
  takeShip(player);
  forgetScreen(player);
});

every(0.25, () => {
  tendRuns();
  for (const player of map.players) {
    tendShip(player, (ship) => isSafeFor(player, ship));
    startWhatIsNear(player);
    guide(player);
  }
});

every(5, () => map.players.forEach(saveShip));

map.onInteract("pilot", (player, { name }) => player.ask(adviceFor(player), ["Aye"], { speaker: name }));

function adviceFor(player: Player): string {
  const skulls = countSkulls(player.party);
  if (skulls === 0) return "That sloop is yours. Gull Rock, dead ahead, is where everyone learns to sail her.";
  if (skulls === 13) return "All thirteen! I shall have to think of something else to warn people about.";
  return "The chests that float off the islands mend a hull. And bring friends: a party shares its skulls.";
}
