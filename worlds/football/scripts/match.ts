// The map's script: kick-offs, goals, the clock and the result.
import { every, map, vec, wait, world } from "holm";
import { attack, keepGoal } from "./computer";
import { GOALS_TO_WIN, SECONDS, TEAMS, type Team } from "./rules";
import { type Footballer, footballers, lineUp, rivalOf, teamOf } from "./teams";

const STEP = 0.1;

const [ball] = map.entities("ball");
const score = { Red: 0, Blue: 0 };
let secondsLeft = SECONDS.match;
let isInPlay = false;
let kickingOff = TEAMS[0];
let lastKicker: Footballer | undefined;

startMatch();
map.onJoin(showScore);
map.onAction("leave", (player) => player.travel("lobby"));

ball.onCollide((other, { point, speed }) => {
  if (other?.isPlayer()) lastKicker = other;
  map.sound("kick", { at: point, volume: Math.min(speed / 12, 1), pitch: other ? 1 : 0.7 });
  if (speed > 10) map.effect("turf", point);
});

for (const team of TEAMS) {
  map.area(team.name).onEnter("ball", () => isInPlay && celebrate(rivalOf(team)));
}

every(STEP, () => {
  if (!isInPlay) return;
  for (const keeper of map.entities("keeper")) keepGoal(keeper, ball);
  for (const striker of map.entities("striker")) {
    const mayPlay = lastKicker || teamOf(striker) === kickingOff;
    if (mayPlay && attack(striker, ball)) lastKicker = striker;
  }
  secondsLeft -= STEP;
  showClock();
  if (secondsLeft < SECONDS.lastEntry) map.isLocked = true;
  if (secondsLeft <= 0) endMatch();
});

async function startMatch(): Promise<void> {
  showClock();
  map.objective("Waiting for the others…");
  await map.instance.gathered({ seconds: 15 });
  await kickOff(TEAMS[0]);
}

async function kickOff(team: Team): Promise<void> {
  map.objective(`${team.name} to kick off`);
  ball.teleport([0, 0]);
  kickingOff = team;
  lastKicker = undefined;
  lineUp(team, true);
  lineUp(rivalOf(team), false);
  for (const player of map.players) player.isFrozen = true;
  await wait(SECONDS.kickOff);
  for (const player of map.players) player.isFrozen = false;
  map.sound("whistle", { volume: 0.5 });
  map.objective(`First to ${GOALS_TO_WIN} goals wins. Run into the ball to dribble, and dash into it to shoot.`);
  isInPlay = true;
}

async function celebrate(team: Team): Promise<void> {
  stopPlay();
  score[team.name] += 1;
  // The net takes most of the speed out of the ball.
  ball.knock(vec.scale(ball.velocity, -0.8));
  map.sound("roar");
  map.effect("confetti", vec.add(ball.position, [0, 2, 0]), { colour: team.colour });
  map.objective(`Goal for ${team.name}!`);
  if (lastKicker?.exists) credit(lastKicker, team);
  showScore();
  await wait(SECONDS.celebration);
  if (score[team.name] === GOALS_TO_WIN) await endMatch();
  else await kickOff(rivalOf(team));
}

function credit(kicker: Footballer, team: Team): void {
  if (teamOf(kicker) !== team) {
    map.toast(`An own goal by ${kicker.name}!`);
    return;
  }
  map.toast(`${kicker.name} scores!`);
  kicker.fields.goals += 1;
  kicker.play("cheer");
  if (kicker.isPlayer()) world.leaderboard("scorers").submit(kicker, 1);
}

async function endMatch(): Promise<void> {
  stopPlay();
  map.isLocked = true;
  const winner = TEAMS.find((team) => score[team.name] > score[rivalOf(team).name]);
  map.sound("whistle", { volume: 0.5, pitch: 0.9 });
  map.objective(`${winner ? `${winner.name} wins` : "A draw"}, ${score.Red} – ${score.Blue}!`);
  for (const footballer of footballers().filter((it) => teamOf(it) === winner)) {
    footballer.play("cheer");
    map.effect("confetti", footballer, { colour: "gold" });
  }
  await wait(SECONDS.results);
  for (const player of map.players) player.travel("lobby");
}

function stopPlay(): void {
  isInPlay = false;
  for (const striker of map.entities("striker")) striker.stop();
}

function showScore(): void {
  map.counter("Score", `Red ${score.Red} – ${score.Blue} Blue`);
  const goalScorers = footballers().filter((it) => it.fields.goals > 0);
  const rows = goalScorers.map((it) => [it.name, it.fields.team, it.fields.goals]);
  map.scoreboard("Scorers", rows.length > 0 ? rows : undefined);
}

function showClock(): void {
  const seconds = Math.max(0, Math.ceil(secondsLeft));
  map.counter("Time", `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
}
