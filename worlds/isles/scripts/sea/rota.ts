// Spreads work for each player over several ticks, so that a full sea makes no tick long.
import { every, map, type Player } from "holm";

const TURN_SECONDS = 0.05;

/** Calls a function once in so many seconds for each player. */
export function forEachPlayerEvery(seconds: number, handler: (player: Player) => void): void {
  const turns = Math.round(seconds / TURN_SECONDS);
  let [turn, players] = [0, [] as Player[]];
  every(TURN_SECONDS, () => {
    turn = (turn + 1) % turns;
    if (turn === 0) players = map.players;
    for (let index = turn; index < players.length; index += turns) if (players[index].exists) handler(players[index]);
  });
}
