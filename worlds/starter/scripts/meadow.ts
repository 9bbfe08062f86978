import { map } from "holm";

map.area("pad").onEnter((player) => {
  player.knock([0, 16, 3]);
  map.sound("boing", { at: player });
});

// A handler can be async, and wait for an answer or for time to pass.
map.onInteract("guide", async (player, guide) => {
  guide.play("Wave", { upperBody: true });
  const answer = await player.ask(`Hello, ${player.name}! Lost?`, ["Where are the gems?", "No, thanks"], {
    speaker: guide.name,
  });
  if (answer === "Where are the gems?") {
    player.toast("Try the red pad, and jump twice to go higher.", { seconds: 5 });
    player.marker("Pad", map.area("pad"));
  }
});

map.area("pad").onLeave((player) => player.marker("Pad", undefined));
