// An offer is only a list. The goods stay in their bags until one handler swaps them, which is saved whole or not at all.
import { map, type Panel, type Player } from "holm";
import { GOODS, type Good, give, nameOf } from "./goods";

interface Side {
  player: Player;
  offer: Map<Good, number>;
  hasAccepted: boolean;
  changes: number;
}

const partners = new Map<Player, Player>();

map.onLeave((player) => endTrade(player, "The trade is off."));
map.onDeath((victim) => victim.isPlayer() && endTrade(victim, "The trade is off."));

export async function askToTrade(asker: Player, other: Player): Promise<void> {
  asker.panel("bag", undefined);
  if (partners.has(other)) return asker.toast(`${other.name} is busy.`);
  asker.toast(`Waiting for ${other.name}…`);
  const answer = await other.ask(`${asker.name} wants to trade.`, ["Trade", "Not now"]);
  if (!asker.exists || partners.has(asker) || partners.has(other)) return;
  if (answer !== "Trade") return asker.toast(`${other.name} does not want to trade.`);
  const [a, b] = [asker, other].map((player): Side => ({ player, offer: new Map(), hasAccepted: false, changes: 0 }));
  partners.set(asker, other).set(other, asker);
  asker.panel("trade", () => tradePanel(a, b));
  other.panel("trade", () => tradePanel(b, a));
}

function tradePanel(mine: Side, theirs: Side): Panel {
  const { player, offer } = mine;
  const rows = GOODS.filter((good) => player.data.bag[good] > 0 || offer.has(good)).map((good) => {
    const change = (count: number): void => {
      if (count > 0) offer.set(good, count);
      else offer.delete(good);
      mine.changes += 1;
      mine.hasAccepted = theirs.hasAccepted = false;
    };
    const max = Math.max(player.data.bag[good], offer.get(good) ?? 0);
    return { row: [{ icon: good }, { slider: nameOf(good), value: offer.get(good) ?? 0, max, onChange: change }] };
  });
  const grid = [...theirs.offer].map(([good, count]) => ({ icon: good, label: nameOf(good), count }));
  const offers = [{ list: ["You give", ...rows] }, { list: ["You get", { grid, columns: 3 }] }];
  const short = [mine, theirs].find(isShort);
  // Each change makes this another button, so a press that was meant for an older offer is dropped.
  const id = mine.changes + theirs.changes;
  const isDisabled = mine.hasAccepted || short !== undefined;
  const status = theirs.hasAccepted ? `${theirs.player.name} has accepted.` : "A change withdraws both acceptances.";
  const footer = [
    short ? `${short.player.name} no longer has all that is on offer.` : status,
    { button: mine.hasAccepted ? "Accepted" : "Accept", id, isDisabled, onPress: () => accept(mine, theirs) },
  ];
  return {
    title: `Trade with ${theirs.player.name}`,
    onClose: () => endTrade(player, "The trade is off."),
    items: [{ class: "offers", row: offers }, { row: footer }],
  };
}

/** Whether they have used up something since they offered it. */
function isShort({ player, offer }: Side): boolean {
  return [...offer].some(([good, count]) => player.data.bag[good] < count);
}

function accept(mine: Side, theirs: Side): void {
  mine.hasAccepted = true;
  if (!theirs.hasAccepted) return;
  for (const good of GOODS) {
    const gain = (theirs.offer.get(good) ?? 0) - (mine.offer.get(good) ?? 0);
    give(mine.player, good, gain);
    give(theirs.player, good, -gain);
  }
  endTrade(mine.player, "It's a deal!");
}

function endTrade(player: Player, message: string): void {
  const partner = partners.get(player);
  if (!partner) return;
  for (const trader of [player, partner]) {
    partners.delete(trader);
    trader.panel("trade", undefined);
    trader.toast(message);
  }
}
