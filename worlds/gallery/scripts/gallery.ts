import { map } from "holm";

const NAMES_SHOWN = 3;

let guests: string[] = [];
let isPlaying = true;

map.onInteract("book", (player) => {
  guests = [player.name, ...guests.filter((name) => name !== player.name)].slice(0, NAMES_SHOWN);
  map.sign("guests", { text: `Lately here: ${guests.join(", ")}` });
});

map.onInteract("button", (_player, button) => {
  isPlaying = !isPlaying;
  map.sign("screen", { isPlaying });
  map.sign("showing", { text: isPlaying ? "Now showing: Voyage" : "Interval" });
  button.prompt = isPlaying ? "Pause the film" : "Play the film";
});
