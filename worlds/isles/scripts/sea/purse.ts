// Gold and cargo. Every member of a party who is near gets the whole of a prize, so sharing costs nobody anything.
import type { Player } from "holm";
import { MISSIONS } from "./missions/index";
import { GOODS, type Good } from "./wares";

const SHARING_METRES = 300;

export function giveGold(finder: Player, gold: number): void {
  for (const player of sharers(finder)) {
    player.data.gold += gold;
    player.toast(`Plunder: ${gold} gold`);
    player.sound("bell", { pitch: 2, volume: 0.6 });
  }
}

export function giveCargo(finder: Player, good: Good): void {
  for (const player of sharers(finder)) {
    player.data.cargo[good.id] += 1;
    player.toast(`Hauled aboard: ${good.name}, worth ${good.price} gold`);
    player.sound("bell", { pitch: 1.6, volume: 0.6 });
  }
}

/** Pays a player once for each skull that they have, wherever they were when it was won. */
export function payForSkulls(player: Player): void {
  const { data } = player;
  const unpaid = MISSIONS.filter(({ id }) => data.skulls.includes(id) && !data.paidFor.includes(id));
  if (unpaid.length === 0) return;
  const gold = unpaid.reduce((sum, { needs }) => sum + 60 + 15 * needs, 0);
  data.gold += gold;
  data.paidFor.push(...unpaid.map(({ id }) => id));
  player.toast(`Bounty: ${gold} gold. Spend it at a shipwright, marked $ on the chart.`, { seconds: 8 });
}

/** What a player's cargo would fetch at the usual prices. */
export function cargoWorth({ data }: Player): number {
  return GOODS.reduce((sum, { id, price }) => sum + price * data.cargo[id], 0);
}

function sharers(finder: Player): Player[] {
  return finder.party.players.filter((it) => it.distanceTo(finder) < SHARING_METRES);
}
