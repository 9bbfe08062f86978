// Rounds and scores. Each copy of the map runs its own, and they all share one leaderboard.
import { map, type Player, wait, world } from "holm";
import { POINTS, SECONDS } from "./rules";

let isScoring = false;

map.onDeath((victim, by) => {
  if (!by?.isPlayer()) return;
  const points = isScoring ? POINTS[victim.isPlayer() ? "player" : "snowman"] : 0;
  by.fields.score += points;
  by.toast(`You got ${victim.name || "a snowman"}!${points ? ` +${points}` : ""}`);
  if (victim.isPlayer()) victim.toast(`${by.name} got you!`);
});

/** The whole game, from top to bottom. `reset` readies a player for a round. */
export async function playRounds(reset: (player: Player) => void): Promise<void> {
  while (true) {
    await countDown("Warm-up", SECONDS.warmUp);
    for (const player of map.players) {
      player.fields.score = 0;
      if (!player.isDead) reset(player);
    }
    map.sound("horn");
    map.toast(`Fight! A player is worth ${POINTS.player}, and a snowman ${POINTS.snowman}.`);
    isScoring = true;
    await countDown("Time left", SECONDS.round);
    isScoring = false;
    await finishRound();
    await countDown("Next round", SECONDS.results);
  }
}

/** Keeps the clock and the board up to date: this round's during a round, and otherwise the all-time one. */
async function countDown(label: string, seconds: number): Promise<void> {
  for (let left = seconds; left > 0; left--) {
    const best = world.data.best.map((it) => [it.name, it.score]);
    map.scoreboard("Best ever", isScoring || best.length === 0 ? undefined : best);
    map.scoreboard("This round", label === "Warm-up" ? undefined : ranking().map((it) => [it.name, it.fields.score]));
    map.objective(`${label}: ${left}`);
    await wait(1);
  }
}

async function finishRound(): Promise<void> {
  const scorers = ranking().filter((it) => it.fields.score > 0);
  const winners = scorers.filter((it) => it.fields.score === scorers[0].fields.score);
  const names = winners.map((it) => it.name).join(" and ");
  map.sound("horn");
  map.toast(names ? `${names} won the round!` : "Nobody scored.", { seconds: SECONDS.results });
  for (const winner of winners) map.effect("confetti", winner);

  // `update` runs again if another copy of the map got in first, so it changes nothing but `data`.
  const entries = scorers.map(({ account, name, fields }) => ({ account, name, score: fields.score }));
  await world.update((data) => {
    const all = [...data.best, ...entries].sort((a, b) => b.score - a.score);
    data.best = all.filter((entry) => entry === all.find((it) => it.account === entry.account)).slice(0, 5);
  });
}

function ranking(): Player[] {
  return map.players.toSorted((a, b) => b.fields.score - a.fields.score);
}
