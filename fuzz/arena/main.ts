import { map } from "holm";

map.onMessage("m", (player, { a }) => {
  player.data.last = a;
});
map.onCommand("c", (player, text) => player.toast(text));
map.onCommand("b", (player) => player.board(map.entities("boat")[0], "helm"));
map.onCommand("p", async (player) => {
  const spot = await player.place("crate");
  if (spot) map.spawn("crate", spot.position);
});
map.onJoin((player) => player.panel("shop", { items: [{ button: "Buy", onPress: () => player.toast("Bought") }] }));
map.onAction("zap", (player, aim) => {
  aim.hit();
  player.ask("Well?", ["Yes", "No"]);
});
