// Each party has its own copy of the crypt, and so of these variables.
import { type Entity, every, type Kind, map, vec, wait } from "holm";
import { type Good, give, isWielding } from "./goods";

type Enemy = Entity<"rat" | "slime" | "skeleton" | "king">;

/** The key that the last of a pack drops. */
const KEYS: Record<string, string> = { slimes: "blue", guards: "gold" };
const TINTS: Record<string, string> = { blue: "#4d9bff", gold: "#ffd23d" };
const found = new Set<string>();
const king = map.tagged("court").find((it) => it.kind === "king") as Enemy;
const living = (tag: string): Enemy[] => map.tagged(tag).filter((it) => !it.isDead) as Enemy[];

map.objective("Take the blue key from the slimes.");
map.onJoin((player) => player.toast("Hold the attack to keep swinging, and dash away from blows.", { seconds: 5 }));
for (const door of map.entities("door")) door.tint = TINTS[door.tags[0]];

// A pack has its lair's name as a tag, and wakes as one.
map.onEnter("lair", (_, lair) => {
  for (const enemy of living(lair.name)) enemy.follow("player", { distance: enemy.fields.reach - 0.6, within: 18 });
});

map.onAction("attack", (player, aim) => {
  player.play("Throw", { upperBody: true });
  map.sound("swing", { at: player });
  let damage = 6;
  if (isWielding(player, "sword")) damage = 12;
  if (isWielding(player, "axe")) damage = 20;
  const blade = vec.add(player.position, vec.scale(aim.direction, 1.2));
  for (const enemy of living("enemy")) {
    if (enemy.distanceTo(blade) > 1.6) continue;
    enemy.damage(damage, player);
    if (enemy !== king) enemy.knock(vec.scale(aim.direction, 4));
  }
});

// A blow lands a moment after it starts, so there is time to step or dash away.
async function strike(enemy: Enemy): Promise<void> {
  const target = map.nearby(enemy, enemy.fields.reach, "player").find((it) => !it.isDead);
  if (!target) return;
  enemy.lookAt(target);
  enemy.play("Attack", { rate: 0.66 });
  await wait(0.5);
  if (!enemy.exists || enemy.isDead || !target.exists || enemy.distanceTo(target) > enemy.fields.reach) return;
  target.damage(enemy.fields.damage * (target.data.bag.shield > 0 ? 2 / 3 : 1), enemy);
}
every(1.3, () => Promise.all(living("enemy").map(strike)));

map.onHit((victim) => {
  map.effect("hit", vec.add(victim.position, [0, 0.7, 0]));
  map.sound("hit", { at: victim, pitch: victim.isPlayer() ? 0.7 : 1.1 });
  if (victim === king) map.bar("Bone King", king.health || undefined, { max: king.maxHealth, colour: "crimson" });
});

map.onDeath((victim) => {
  if (victim.isPlayer()) return map.toast(`${victim.name} has fallen, and will wake at the entrance.`);
  map.spawn((victim as Enemy).fields.loot as Kind, victim.position);
  for (const [pack, colour] of Object.entries(KEYS)) {
    if (living(pack).length > 0) continue;
    delete KEYS[pack];
    map.spawn("key", victim.position, { tags: [colour] }).tint = TINTS[colour];
  }
  if (living("court").length === 0) map.objective("Open the king's chest.");
});

map.onTouch("loot", (player, loot) => {
  give(player, loot.kind as Good, loot.kind === "coin" ? 2 : 1);
  player.sound("pickup");
  player.toast(loot.kind === "coin" ? "+2 coins" : `+1 ${loot.kind}`, { seconds: 1 });
  loot.remove();
});

map.onTouch("key", (player, key) => {
  found.add(key.tags[0]);
  map.toast(`${player.name} found the ${key.tags[0]} key.`);
  map.counter("Keys", [...found].join(", "));
  map.objective(`Unlock the ${key.tags[0]} door.`);
  map.sound("pickup", { pitch: 0.7 });
  key.remove();
});

map.onInteract("door", async (player, door) => {
  if (!found.has(door.tags[0])) return player.toast(`It needs the ${door.tags[0]} key.`);
  door.prompt = undefined;
  map.sound("door", { at: door });
  map.objective(door.tags[0] === "blue" ? "Take the gold key from the guards." : "Defeat the Bone King.");
  await door.moveTo(vec.add(door.position, [0, -3.1, 0]));
  door.remove();
});

map.onInteract("chest", (player, chest) => {
  if (living("court").length > 0) return player.toast("Not while the king or his guards stand.");
  map.spawn("open_chest", chest.position);
  map.effect("treasure", chest);
  chest.remove();
  map.sound("fanfare");
  map.objective("The crypt is cleared!");
  for (const hero of map.players) {
    give(hero, "crown", 1);
    const goBack = { button: "Back to the hall", onPress: () => hero.travel("hall") };
    hero.panel("won", { title: "The Bone King is no more", items: [{ icon: "crown", label: "Your prize" }, goBack] });
  }
});
