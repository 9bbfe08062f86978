// Who plays for whom, and where they stand at a kick-off.
import { type Entity, map, type Player } from "holm";
import { GOAL_LINE, TEAMS, type Team } from "./rules";

export type Footballer = Player | Entity<"striker">;

for (const team of TEAMS) {
  const keeper = map.spawn("keeper", [-team.ahead * (GOAL_LINE - 1), 0], { name: "Keeper", yaw: team.ahead * 90 });
  keeper.fields.team = team.name;
  keeper.tint = team.colour;
}

map.onJoin((player) => {
  const [red, blue] = TEAMS;
  const smaller = humans(blue).length < humans(red).length ? blue : red;
  // The queue has chosen a team already. Anyone else needs one, which also gives them its chat.
  const team = TEAMS.find((it) => it.name === player.team) ?? smaller;
  player.team = team.name;
  enlist(player, team);
  player.marker("Score here", [team.ahead * GOAL_LINE, 3, 0], { colour: team.colour });
  player.toast(`You play for ${team.name}. Type /t in the chat to talk to your team.`, { seconds: 5 });
  fillTeams();
});
map.onLeave((player) => {
  player.fields.team = "";
  fillTeams();
});

export function teamOf(entity: Footballer | Entity<"keeper">): Team {
  return entity.fields.team === "Red" ? TEAMS[0] : TEAMS[1];
}

export function rivalOf(team: Team): Team {
  return team === TEAMS[0] ? TEAMS[1] : TEAMS[0];
}

export function footballers(): Footballer[] {
  return [...map.players, ...map.entities("striker")];
}

/** Puts a team in its own half. The one that kicks off stands nearer to the ball. */
export function lineUp(team: Team, kicksOff: boolean): void {
  const members = footballers().filter((it) => it.fields.team === team.name);
  for (const [index, member] of members.entries()) {
    const z = (index - (members.length - 1) / 2) * 4;
    member.teleport([-team.ahead * (kicksOff ? 2.5 : 8), z], { yaw: team.ahead * 90 });
  }
}

function humans(team: Team): Player[] {
  return map.players.filter((it) => it.fields.team === team.name);
}

function enlist(footballer: Footballer, team: Team): void {
  footballer.fields.team = team.name;
  footballer.tint = team.colour;
  footballer.teleport([-team.ahead * 8, 0], { yaw: team.ahead * 90 });
}

/** A team has a computer striker for as long as it has no player. */
function fillTeams(): void {
  for (const team of TEAMS) {
    const striker = map.entities("striker").find((it) => it.fields.team === team.name);
    if (humans(team).length > 0) striker?.remove();
    else if (!striker) enlist(map.spawn("striker", [0, 8], { name: "Robo" }), team);
  }
}
