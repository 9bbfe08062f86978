// Scripts run on the server and react to events. Save this file, and `holm dev` shows the change at once.
import { after, map, type Player, vec } from "holm";
import { GEMS_FOR_A_CROWN } from "./rules";

map.onJoin(showProgress);

map.onTouch("gem", (player, gem) => {
  const place = gem.position;
  gem.remove();
  after(20, () => map.spawn("gem", place));
  map.effect("sparkle", vec.add(place, [0, 0.4, 0]));
  map.sound("gem", { at: place });

  // `gems` is declared under [data.player] in world.toml. It goes with the player from map to map.
  player.data.gems += 1;
  showProgress(player);
  if (player.data.gems === GEMS_FOR_A_CROWN) {
    player.play("cheer");
    player.sound("cheer");
    map.toast(`${player.name} has earned a crown!`);
  }
});

// [actions.wave] gives it a key, and a button on phones.
map.onAction("wave", (player) => player.play("Wave", { upperBody: true }));

function showProgress(player: Player): void {
  const missing = GEMS_FOR_A_CROWN - player.data.gems;
  player.counter("Gems", player.data.gems);
  player.objective(missing > 0 ? `Find ${missing} more for a crown` : undefined);
  if (missing <= 0) player.attach("crown");
}
