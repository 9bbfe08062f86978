// The lobby's script: the queue, and the best scorers. There is a ball to kick about meanwhile.
import { map, type Part, type Player, world } from "holm";

const [ball] = map.entities("ball");

map.onJoin(async () => {
  const rows = (await world.leaderboard("scorers").top(5)).map((it) => [it.rank, it.name, it.score]);
  if (rows.length > 0) map.scoreboard("Most goals ever", rows);
});

map.panel("lobby", (player) => {
  const waiting = map.players.filter((it) => it.queued).length;
  const queue: Part = player.queued
    ? { row: [`In the queue: ${waiting}`, { button: "Cancel", id: "cancel", onPress: () => player.leaveQueue() }] }
    : { button: "Find a match", detail: "Wait a little for others", onPress: () => player.queue("match") };
  const now: Part = { button: "Play now", detail: "Without waiting", onPress: () => playNow(player) };
  return { place: "left", items: [queue, now] };
});

map.area("net").onEnter("ball", () => {
  map.effect("confetti", ball, { colour: "gold" });
  ball.teleport([0, 0]);
});

function playNow(player: Player): Promise<boolean> {
  return map.travel(player.party.players, "stadium");
}
