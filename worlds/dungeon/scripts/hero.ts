// Runs in both maps: the hotbar and the bag.
import { type Button, map, type Player } from "holm";
import { dress, GOODS, type Good, give, isWielding, nameOf } from "./goods";
import { askToTrade } from "./trade";

map.onJoin(dress);
map.hotbar((player) => [weaponSlot(player, "sword"), weaponSlot(player, "axe"), potionSlot(player)]);

map.onAction("bag", (player) => {
  player.panel("bag", () => {
    const { bag } = player.data;
    const owned = GOODS.filter((good) => bag[good] > 0);
    const grid = owned.map((good) => ({ icon: good, label: nameOf(good), count: bag[good] }));
    const partners = map.nearby(player, 6, "player");
    const buttons = partners.map((it) => ({ button: `Trade with ${it.name}`, onPress: () => askToTrade(player, it) }));
    return { title: "Bag", items: [{ grid }, buttons.length > 0 ? { row: buttons } : "Stand by someone to trade."] };
  });
});

function weaponSlot(player: Player, weapon: Good): Button | undefined {
  if (player.data.bag[weapon] === 0) return undefined;
  const wield = (): void => {
    player.data.weapon = weapon;
    dress(player);
  };
  return { button: nameOf(weapon), icon: weapon, isSelected: isWielding(player, weapon), onPress: wield };
}

function potionSlot(player: Player): Button {
  const count = player.data.bag.potion;
  const drink = (): void => {
    give(player, "potion", -1);
    player.health = Math.min(player.health + 50, player.maxHealth);
    map.sound("drink", { at: player });
    map.effect("heal", player);
  };
  const isDisabled = count === 0 || player.isDead || player.health === player.maxHealth;
  return { button: "Potion", icon: "potion", count, isDisabled, onPress: drink };
}
