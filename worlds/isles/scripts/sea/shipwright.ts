// The shipwright's shop. Each press is one transaction, and Holm checks that its button is still enabled.
import { map, type Panel, type Part, type Player, type Vector } from "holm";
import { cargoWorth } from "./purse";
import { ownSloop, sloopOf } from "./ships";
import { countSkulls } from "./skulls";
import { GOODS, type Good, LOOKS, type Look, type Sort, UPGRADE_IDS, UPGRADES, type UpgradeId } from "./wares";
import { YARDS, type Yard, yardWithin } from "./yards";

const SORTS: Record<Sort, string> = { colours: "Sails and pennant", lanterns: "Lanterns", figurehead: "Figurehead" };
/** A ship that is slower than this has stopped to trade. */
const STOPPED_SPEED = 2;
/** A yard that is this near is pointed out to whoever can afford an upgrade. */
const DETOUR_METRES = 330;

/** A player is "out" at sea, and then "hailed" as they come near a yard. They have no entry once they have been served. */
const callers = new WeakMap<Player, "out" | "hailed">();
const worthwhile = new WeakMap<Player, Vector | undefined>();

export function openShop(player: Player, yard: Yard): void {
  callers.delete(player);
  player.panel("logbook", undefined);
  player.panel("shipwright", () => shop(player, yard));
}

/** The place of a yard nearby at which a player could buy an upgrade. */
export function yardWorthVisiting(player: Player): Vector | undefined {
  return worthwhile.get(player);
}

/** Opens the shop for someone with the means to trade, once their ship has stopped at a yard. */
export function tendCustomer(player: Player): void {
  const inSight = countSkulls(player.party) > 0 ? yardWithin(player, DETOUR_METRES) : undefined;
  const funds = inSight ? player.data.gold + cargoWorth(player) : 0;
  const canUpgrade = funds > 0 && UPGRADE_IDS.some((id) => UPGRADES[id].prices[player.data.upgrades[id]] <= funds);
  const yard = yardWithin(player);
  worthwhile.set(player, canUpgrade && !yard ? inSight?.at : undefined);
  if (!yard) return void callers.set(player, "out");
  const carrier = funds > 0 && !player.isAway && callers.has(player) ? player.carrier : undefined;
  if (!carrier) return;
  if (Math.hypot(...carrier.velocity) < STOPPED_SPEED) {
    openShop(player, yard);
  } else if (callers.get(player) === "out") {
    player.toast("Take in sail and stop here to trade with the shipwright.", { seconds: 5 });
    callers.set(player, "hailed");
  }
}

function shop(player: Player, yard: Yard): Panel {
  const looks = Object.entries(SORTS).flatMap(([sort, text]): Part[] => [
    { text, style: "heading" },
    { list: LOOKS.filter((it) => it.sort === sort).map((it) => lookRow(player, it)) },
  ]);
  const tabs: Record<string, Part[]> = {
    Upgrades: [
      { list: UPGRADE_IDS.map((id) => upgradeRow(player, id)) },
      { text: "A ship has the best of each upgrade that any of its crew has bought.", style: "quiet" },
    ],
    Looks: [...looks, { text: "These go on your own sloop.", style: "quiet" }],
    Sell: [{ list: GOODS.map((good) => saleRow(player, good, yard)) }],
  };
  return { title: "Shipwright", near: yard.at, items: [means(player), { tabs }] };
}

export function means(player: Player): string {
  const [{ gold }, worth] = [player.data, cargoWorth(player)];
  return worth > 0 ? `You have ${gold} gold, and cargo worth ${worth}.` : `You have ${gold} gold.`;
}

function upgradeRow(player: Player, id: UpgradeId): Part {
  const [{ name, icon, prices, values, says }, level] = [UPGRADES[id], player.data.upgrades[id]];
  const isBest = level === prices.length;
  const buy = (): void => {
    player.data.gold -= prices[level];
    player.data.upgrades[id] = level + 1;
    for (const sloop of [ownSloop(player), sloopOf(player)]) sloop?.outfit.upgradeFor(sloop.sailors);
    player.sound("bell");
  };
  const stars = "★".repeat(level) + "☆".repeat(prices.length - level);
  const about: Part[] = [name, { text: says(values[isBest ? level : level + 1]), style: "quiet" }];
  const button = isBest ? "Fitted" : `${prices[level]} gold`;
  const isDisabled = isBest || player.data.gold < prices[level];
  return { row: [{ icon }, { list: about }, { button, detail: stars, isDisabled, onPress: buy }] };
}

function lookRow(player: Player, { id, sort, name, price, colour, kind }: Look): Part {
  const [isOwned, isWorn] = [player.data.looks.includes(id), player.data.worn[sort] === id];
  const choose = (): void => {
    if (!isOwned) {
      player.data.gold -= price;
      player.data.looks.push(id);
      player.sound("bell");
    }
    player.data.worn[sort] = isWorn ? "" : id;
    ownSloop(player)?.outfit.dress();
  };
  const button = isWorn ? "Take off" : isOwned ? "Put on" : `${price} gold`;
  const isDisabled = !isOwned && player.data.gold < price;
  const sample: Part[] = kind ? [{ icon: kind }, name] : [{ list: [name, { text: "████████", colour }] }];
  return { row: [...sample, { button, isDisabled, isSelected: isWorn, onPress: choose }] };
}

function saleRow(player: Player, good: Good, yard: Yard): Part {
  const [count, isWanted] = [player.data.cargo[good.id], yard.wants === good];
  const gold = count * good.price * (isWanted ? 2 : 1);
  const sell = (): void => {
    player.data.cargo[good.id] = 0;
    player.data.gold += gold;
    player.sound("bell", { pitch: 2, volume: 0.6 });
  };
  const note: Part = isWanted
    ? { text: "Fetches double here", colour: "#23742e" }
    : { text: `Fetches double near ${good.soldNear}`, style: "quiet" };
  const button = { button: count > 0 ? `Sell for ${gold}` : "None", isDisabled: count === 0, onPress: sell };
  return { row: [{ icon: good.id, count }, { list: [good.name, note] }, button] };
}

map.onInteract("shipwright", (player) => openShop(player, YARDS[0]));
