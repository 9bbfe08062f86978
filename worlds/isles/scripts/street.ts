// The townsfolk of Harbour Street, and a kite that is stuck on the boathouse.
import { type Entity, map, type Player } from "holm";

const ROOF = [5.2, 3.8] as const;
const PIER = [28.2, 1.2] as const;
const OBJECTIVES: Record<string, string> = {
  sought: "Climb the crates to Pip's kite, on the boathouse roof",
  found: "Take the kite back to Pip",
};

/** How many players each of the townsfolk is talking to. */
const listeners = new Map<Entity, number>();
const kites = new Map<Player, Entity>();

map.onJoin((player) => advance(player, player.data.kite));
map.onLeave(removeKite);

map.onTouch("kite", (player) => {
  removeKite(player);
  map.effect("confetti", ROOF);
  advance(player, "found");
});

onTalk("child", async (player, ask) => {
  if (player.data.kite === "lost") {
    const answer = await ask("The wind took my kite! It's on the boathouse roof.", ["I'll get it", "Not now"]);
    if (answer === "I'll get it" && player.data.kite === "lost") advance(player, "sought");
  } else if (player.data.kite === "sought") {
    await ask("Up the crates, along the inn's balcony, and one more jump. Mind the cat!", ["On my way"]);
  } else if (player.data.kite === "found") {
    advance(player, "home");
    map.effect("confetti", player);
    await ask("My kite! You're the best climber on the Isles.", ["Hold on tight this time"]);
  } else {
    await ask("I'm saving it for a day with less wind.", ["Wise"]);
  }
});

onTalk("fishmonger", async (player, ask) => {
  const answer = await ask(`Morning, ${player.name}! Mackerel, fresh off the boat.`, ["Any news?", "Just looking"]);
  if (answer !== "Any news?") return;
  const news = player.data.kite === "home" ? "They say you walk on roofs." : "Young Pip has lost a kite again.";
  await ask(`${news} And the rabbits have had my lettuces.`, ["Goodbye"]);
});

onTalk("harbour_master", async (_, ask) => {
  const answer = await ask("Thirteen islands out there, and not a quiet one among them.", [
    "Who sails there?",
    "Good day",
  ]);
  if (answer === "Who sails there?")
    await ask("Pirates, mostly. If you fancy their skulls, there is a sloop for you past the end of the pier.", [
      "Good day",
    ]);
});

/** Each player has a kite of their own, so nobody finds the roof bare. The way to the pier is shown outside that errand. */
function advance(player: Player, stage: string): void {
  player.data.kite = stage;
  const errand = OBJECTIVES[stage];
  player.objective(errand ?? "Follow the street to the pier, where a sloop waits for you");
  player.marker("Pier", errand ? undefined : PIER);
  if (stage === "sought") kites.set(player, map.spawn("kite", ROOF, { owner: player, audience: "owner" }));
}

function removeKite(player: Player): void {
  kites.get(player)?.remove();
  kites.delete(player);
}

type Ask = (text: string, choices: string[]) => Promise<string | undefined>;

/** They stop, turn and wave, and go on their way once nobody is talking to them. */
function onTalk(
  kind: "child" | "fishmonger" | "harbour_master",
  talk: (player: Player, ask: Ask) => Promise<void>,
): void {
  map.onInteract(kind, async (player, speaker) => {
    const count = (change: number): void => {
      listeners.set(speaker, (listeners.get(speaker) ?? 0) + change);
      speaker.isFrozen = listeners.get(speaker) !== 0;
    };
    speaker.lookAt(player);
    speaker.play("wave");
    count(1);
    await talk(player, (text, choices) => player.ask(text, choices, { speaker: speaker.name })).finally(() =>
      count(-1),
    );
  });
}
