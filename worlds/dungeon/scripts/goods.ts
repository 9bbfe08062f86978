import type { Player } from "holm";

export type Good = keyof Player["data"]["bag"];

export const GOODS: Good[] = ["coin", "gem", "potion", "sword", "axe", "shield", "crown"];

export function nameOf(good: Good): string {
  return good[0].toUpperCase() + good.slice(1);
}

/** Adds to a player's bag, or takes from it if the count is negative. */
export function give(player: Player, good: Good, count: number): void {
  player.data.bag[good] += count;
  dress(player);
}

export function isWielding(player: Player, weapon: Good): boolean {
  return player.data.weapon === weapon && player.data.bag[weapon] > 0;
}

export function dress(player: Player): void {
  for (const item of ["sword", "axe", "shield", "crown"] as const) {
    const isWeapon = item === "sword" || item === "axe";
    if (isWeapon ? isWielding(player, item) : player.data.bag[item] > 0) player.attach(item);
    else player.detach(item);
  }
}
