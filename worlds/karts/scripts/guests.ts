// Waiting for the players, and looking after spectators.
import { type Button, map, type Player } from "holm";
import { type Racer, racers } from "./racers";

/** A private race starts when its first player says so, and any other when all have arrived. */
export async function waitForPlayers(): Promise<unknown> {
  if (!map.instance.params.isPrivate) return map.instance.gathered({ seconds: 15 });
  map.counter("Code", map.instance.code);
  map.objective("Tell your friends the code.");
  await new Promise<void>((start) => {
    map.panel("grid", (player) => {
      const button: Button = { button: "Start", isDisabled: player !== map.players[0], onPress: start };
      return { place: "left", items: [map.players.map((it) => it.name).join(", "), button] };
    });
  });
  map.panel("grid", undefined);
}

map.onSpectate((player) => {
  follow(player, racers.find((it) => it.driver.isPlayer()) ?? racers[0]);
});

function follow(player: Player, racer: Racer): void {
  player.camera({ mode: "third_person", distance: 10, follow: racer.kart });
  const next: Button = {
    button: "Next",
    onPress: () => follow(player, racers[(racers.indexOf(racer) + 1) % racers.length]),
  };
  const back: Button = { button: "Back to the lobby", onPress: () => player.travel("lobby") };
  player.panel("watching", () => ({ place: "left", items: [{ row: [`Watching ${racer.driver.name}`, next] }, back] }));
}
