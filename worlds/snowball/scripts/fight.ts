// The map's script: throwing, being hit and refilling.
import { after, type Entity, every, map, type Player, type Vector, vec } from "holm";
import { playRounds } from "./rounds";
import { MAX_AMMO, SNOWBALL_SPEED } from "./rules";

playRounds(reset);
map.onJoin((player) => setAmmo(player, MAX_AMMO));
map.onRespawn((entity) => entity.isPlayer() && reset(entity));
map.onDeath((victim) => map.effect("splat", victim));

map.onAction("throw", (player, aim) => {
  if (player.fields.ammo === 0) return player.toast("Out of snowballs! Find a pile.");
  setAmmo(player, player.fields.ammo - 1);
  player.play("Throw", { upperBody: true });
  // `aim.hit` puts everyone back where the thrower saw them, so a slow connection is no handicap.
  const hit = aim.hit({ reach: 40, radius: 0.2 });
  const end = hit?.point ?? vec.add(aim.from, vec.scale(aim.direction, 40));
  fling(player, aim.from, end, () => hit?.entity);
});

// Now and then a snowman throws back. It aims at where you are, so keep moving.
every(1, () => {
  for (const snowman of map.entities("snowman")) {
    const [target] = map.nearby(snowman, 10, "player");
    if (!target || target.isDead || snowman.isDead || Math.random() > 0.3) continue;
    const from = vec.add(snowman.position, [0, 1.5, 0]);
    const direction = vec.direction(from, vec.add(target.position, [0, 1.3, 0]));
    snowman.lookAt(target);
    const hit = map.ray(from, direction, { ignore: snowman });
    if (hit)
      fling(snowman, from, hit.point, () => map.nearby(hit.point, 1.5, "player").find((it) => it === hit.entity));
  }
});

// Standing near a pile refills you, one snowball at a time.
every(0.2, () => {
  for (const player of map.entities("pile").flatMap((pile) => map.nearby(pile, 2.5, "player"))) {
    if (player.fields.ammo < MAX_AMMO) setAmmo(player, player.fields.ammo + 1);
  }
});

/** Shows a snowball in flight. When it lands, it hurts whoever `victim` then gives. */
function fling(by: Entity, from: Vector, to: Vector, victim: () => Entity | undefined): void {
  const direction = vec.direction(from, to);
  map.sound("throw", { at: from });
  map.effect("snowball", vec.add(from, direction), { to });
  after(vec.distance(from, to) / SNOWBALL_SPEED, () => {
    map.effect("splat", to);
    map.sound("splat", { at: to });
    const target = victim();
    // Either of them may have left while it flew.
    if (!by.exists || !target?.exists || !target.health) return;
    target.knock([direction[0] * 6, 3, direction[2] * 6]);
    target.damage(1, by);
  });
}

function setAmmo(player: Player, ammo: number): void {
  player.fields.ammo = ammo; // The client script reads this.
  player.bar("Snowballs", ammo, { max: MAX_AMMO, colour: "#9fd4ff" });
  player.marker("Snow pile", ammo === 0 ? map.nearby(player, 100, "pile")[0] : undefined);
}

function reset(player: Player): void {
  player.teleport(map.area("field"));
  player.lookAt([0, 0]);
  player.health = player.maxHealth;
  setAmmo(player, MAX_AMMO);
}
