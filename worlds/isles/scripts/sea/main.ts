// The pirate sea: thirteen islands, each with a mission that is played for a skull.
import { after, every, map, type Player } from "holm";
import { forgetAbsence, tendAbsence } from "./absence";
import { tendChart } from "./chart";
import { tendQuay } from "./crews";
import { endVoyage, tendVoyage } from "./encounters";
import { guide } from "./guide";
import { removeLeaks, tendLeaks } from "./leaks";
import "./logbook";
import { forgetPost, tendPost } from "./posts";
import { payForSkulls } from "./purse";
import { forEachPlayerEvery } from "./rota";
import { isSafeFor, startWhatIsNear, tendRuns } from "./runs";
import { tendSalvage } from "./salvage";
import { giveShip, ownSloop, saveShip, takeShip, tendSailor, tendSloop } from "./ships";
import { tendCustomer } from "./shipwright";
import { countSkulls, recount, shareSkulls } from "./skulls";
import { forgetScreen } from "./view";

map.onJoin((player) => {
  shareSkulls(player);
  payForSkulls(player);
  giveShip(player);
  tendChart(player);
  guide(player);
});

map.onParty((player) => {
  shareSkulls(player);
  payForSkulls(player);
});

map.onLeave((player) => {
  const [{ party }, sloop] = [player, ownSloop(player)];
  if (sloop) {
    removeLeaks(sloop);
    endVoyage(sloop);
  }
  takeShip(player);
  forgetPost(player);
  forgetAbsence(player);
  forgetScreen(player);
  after(0, () => recount(party));
});

every(0.25, () => {
  tendRuns();
  tendSalvage();
});

every(1, tendQuay);

forEachPlayerEvery(0.25, (player) => {
  const sloop = ownSloop(player);
  if (!sloop) return;
  tendAbsence(player);
  tendPost(player);
  tendSailor(player);
  startWhatIsNear(player);
  tendSloop(sloop, isSafeFor);
  guide(player);
});

forEachPlayerEvery(1, (player) => {
  const sloop = ownSloop(player);
  if (!sloop) return;
  tendLeaks(sloop);
  tendVoyage(sloop);
  tendChart(player);
  tendCustomer(player);
});

forEachPlayerEvery(5, saveShip);

map.onInteract("pilot", (player, { name }) => player.ask(adviceFor(player), ["Aye"], { speaker: name }));

function adviceFor(player: Player): string {
  const skulls = countSkulls(player.party);
  if (skulls === 0) return "That sloop is yours. Gull Rock, dead ahead, is where everyone learns to sail her.";
  if (skulls === 13) return "All thirteen! I shall have to think of something else to warn people about.";
  return "The chests that float off the islands mend a hull. And bring friends: a party shares its skulls.";
}
