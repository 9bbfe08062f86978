// The square's script: flowers to pick and sell, and the daily gift.
import { after, map, type Player, today } from "holm";
import { DAILY_GIFT, FLOWER_PRICE, REGROW_SECONDS } from "./rules";
import { showDirectory } from "./village";

map.onJoin(showErrand);
map.find("signpost").onInteract((player) => showDirectory(player));

map.onInteract("flower", (player, flower) => {
  const { position } = flower;
  flower.remove();
  after(REGROW_SECONDS, () => map.spawn("flower", position));
  map.effect("petals", position);
  player.sound("place", { pitch: 2 });
  player.data.flowers += 1;
  showErrand(player);
});

map.onInteract("florist", (player, florist) => {
  florist.play("Wave", { upperBody: true });
  if (player.data.flowers === 0) return player.toast(`Fern pays ${FLOWER_PRICE} coins for each flower.`);
  pay(player, player.data.flowers * FLOWER_PRICE, "Fern pays you");
  player.data.flowers = 0;
  showErrand(player);
});

map.find("postbox").onInteract((player) => {
  if (!hasGift(player)) return player.toast("Nothing more today. Come back tomorrow!");
  player.data.lastGift = today().number;
  pay(player, DAILY_GIFT, "Today's gift is");
  showErrand(player);
});

function hasGift(player: Player): boolean {
  return player.data.lastGift !== today().number;
}

function pay(player: Player, coins: number, words: string): void {
  player.data.coins += coins;
  player.toast(`${words} ${coins} coins.`);
  player.sound("coin");
  map.effect("sparkle", player);
}

function showErrand(player: Player): void {
  player.objective("Pick flowers for Fern, and furnish your home.");
  player.counter("Flowers", player.data.flowers);
  player.marker("Daily gift", hasGift(player) ? map.find("postbox") : undefined);
}
