// The lobby's script: the queue, private races, and the races that can be watched.
import { every, type InstanceListing, map, type Part, type Player, world } from "holm";
import { format } from "./rules";

let races: InstanceListing[] = [];

every(1, async () => {
  races = (await world.instances({ map: "circuit" })).filter((it) => it.label && !it.params.isPrivate);
});

map.onJoin(async () => {
  const rows = (await world.leaderboard("laps").top(5)).map((it) => [it.rank, it.name, format(it.score)]);
  if (rows.length > 0) map.scoreboard("Best laps ever", rows);
});

map.panel("lobby", (player) => {
  const race: Part = player.queued
    ? { row: ["Finding rivals…", { button: "Cancel", onPress: () => player.leaveQueue() }] }
    : { button: "Race", onPress: () => player.queue("race") };
  const host = () => map.travel(player.party.players, "circuit", { params: { isPrivate: true } });
  const code: Part = { field: "Join with a code", maxLength: 8, onSubmit: (text) => join(player, text.trim()) };
  const list: Part[] = races.slice(0, 5).map(({ id, label }) => ({
    row: [label, { button: "Watch", id, onPress: () => player.travel("circuit", { instance: id, spectate: true }) }],
  }));
  const play = [race, { button: "Host a private race", onPress: host }, code];
  const tabs = { Play: play, Watch: list.length > 0 ? list : ["Nobody is racing."] };
  return { place: "left", items: [{ tabs }] };
});

async function join(player: Player, code: string): Promise<void> {
  const [race] = await world.instances({ map: "circuit", code });
  if (!player.exists) return;
  if (!race) return player.toast("No race has that code.");
  const isGoing = await player.travel("circuit", { instance: race.id });
  if (!isGoing && player.exists) player.toast("That race has no room.");
}
