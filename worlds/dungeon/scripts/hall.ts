// The safe map, with the merchant.
import { type Button, map, type Player } from "holm";
import { type Good, give } from "./goods";

map.objective("Invite your friends, and enter the crypt.");
// Health travels with a player, so the hall restores it.
map.onJoin((player) => player.respawn(player.position));

map.onInteract("merchant", (player, merchant) => {
  player.panel("shop", () => {
    const list = [
      { row: [{ icon: "potion" }, "Heals half of your health", deal(player, "potion", 1, 5)] },
      { row: [{ icon: "sword" }, "Twice as good as a fist", deal(player, "sword", 1, 10)] },
      { row: [{ icon: "shield" }, "Stops a third of each blow", deal(player, "shield", 1, 25)] },
      { row: [{ icon: "gem" }, `You have ${player.data.bag.gem}`, deal(player, "gem", -1, -4)] },
    ];
    return { title: "Mara's stall", near: merchant, items: [`You have ${player.data.bag.coin} coins.`, { list }] };
  });
});

/** To sell, the count and the price are negative. */
function deal(player: Player, good: Good, count: number, price: number): Button {
  const onPress = (): void => {
    give(player, "coin", -price);
    give(player, good, count);
    player.sound("pickup");
  };
  const isDisabled = player.data.bag.coin < price || player.data.bag[good] + count < 0;
  return { button: `${count > 0 ? "Buy" : "Sell"} ${good}`, detail: `${Math.abs(price)} coins`, isDisabled, onPress };
}
