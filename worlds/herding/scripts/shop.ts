// Meg's stall, and what her goods do.
import { type Entity, map, type Party, type Player, vec, wait } from "holm";
import { type Good, PRICES } from "./rules";

const SALES_TALK: Record<Good, string> = {
  crook: "Crook: reach further",
  boots: "Boots: go faster",
  dog: "Dog: runs where you whistle",
};

/** Each owner's dog, by account. `errand` counts the whistles that it has had. */
const dogs = new Map<string, { dog: Entity; errand: number }>();

map.onJoin(equip);

map.onLeave((player) => {
  dogs.get(player.account)?.dog.remove();
  dogs.delete(player.account);
});

map.onInteract("keeper", async (player, keeper) => {
  keeper.play("Wave", { upperBody: true });
  const goods = (Object.keys(PRICES) as Good[]).filter((it) => !player.data.owns[it]);
  const offers = goods.map((it) => `${SALES_TALK[it]} (${PRICES[it]} coins)`);
  const greeting = goods.length > 0 ? "What will it be?" : "You have bought the lot!";
  const answer = await player.ask(greeting, [...offers, "Goodbye"], { speaker: keeper.name });
  const good = goods.find((_, index) => offers[index] === answer);
  if (!good) return;

  // Checking, paying and delivering are one step, so friends cannot spend the same coins, and nobody pays for nothing.
  const { party } = player;
  const isPaid = await party.update((data) => {
    if (data.coins < PRICES[good] || !player.exists) return false;
    data.coins -= PRICES[good];
    player.data.owns[good] = true;
    return true;
  });
  showPurse(party);
  if (!player.exists) return;
  if (!isPaid) return player.toast("Not enough coins. Pen some more sheep!");
  equip(player);
  player.sound("coin");
  map.toast(`${player.name} bought the ${good}.`);
});

// The dog runs the way you point, waits a moment, and comes back.
map.onAction("whistle", async (player, aim) => {
  map.sound("whistle", { at: player });
  player.play("Wave", { upperBody: true });
  const pet = dogs.get(player.account);
  if (!pet) return player.toast("Nobody comes. Meg has a dog for sale.");
  const place = vec.add(player.position, vec.scale(aim.direction, 11));
  if (Math.hypot(...place) > 75) return player.toast("That is too far from the farm.");
  const errand = ++pet.errand;
  player.effect("sparkle", place, { colour: "#ffffff" });
  pet.dog.stop();
  await pet.dog.walkTo(place, { run: true });
  await wait(2);
  if (pet.dog.exists && errand === pet.errand) pet.dog.follow(player, { within: 200 });
});

export function showPurse(party: Party): void {
  map.counter("Coins", party.data.coins);
}

/** Gives a player all that they own. */
function equip(player: Player): void {
  const { owns } = player.data;
  if (owns.crook) player.attach("crook");
  if (owns.boots) player.setMovement({ speed: 5.5 });
  if (owns.dog && !dogs.has(player.account)) {
    const dog = map.spawn("dog", player);
    dog.follow(player, { within: 200 });
    dogs.set(player.account, { dog, errand: 0 });
  }
}
