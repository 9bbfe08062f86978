// A party counts every skull that a present member has. A player keeps those that were won while they were a member.
import { after, map, type Party, type Player, vec } from "holm";
import type { Mission } from "./run";

export const ALL_SKULLS = 13;

/** A change that is made in another map is noticed within this time. */
const TALLY_SECONDS = 10;

export interface Tally {
  /** The skulls that any member has. */
  won: string[];
  /** Those that every member in this map has. */
  wonByAll: string[];
  until: number;
}

/** Saved lists are slow to read, and every player's screen needs these. */
const tallies = new WeakMap<Party, Tally>();

export function tallyOf(party: Party): Tally {
  const kept = tallies.get(party);
  if (kept && map.time < kept.until) return kept;
  const accounts = party.members.map((member) => member.account);
  const won = Object.entries(party.data.skulls).filter(([, winners]) => winners.some((it) => accounts.includes(it)));
  const [first = [], ...others] = party.players.map((it) => [...it.data.skulls]);
  const wonByAll = first.filter((id) => others.every((it) => it.includes(id)));
  const tally = { won: won.map(([id]) => id), wonByAll, until: map.time + TALLY_SECONDS };
  tallies.set(party, tally);
  return tally;
}

/** For when a party's skulls, or those of its members who are here, have changed. */
export function recount(party: Party): void {
  tallies.delete(party);
}

export function countSkulls(party: Party): number {
  return tallyOf(party).won.length;
}

/** For when a player arrives, or their party changes. */
export function shareSkulls(player: Player): void {
  const { party, account, data } = player;
  for (const [id, winners] of Object.entries(party.data.skulls)) {
    if (winners.includes(account) && !data.skulls.includes(id)) data.skulls.push(id);
  }
  const brought = data.skulls.filter((id) => !party.data.skulls[id].includes(account));
  recount(party);
  if (brought.length === 0) return;
  void party.update(({ skulls }) => {
    for (const id of brought) skulls[id] = [...skulls[id], account];
  });
}

export function award(party: Party, { id, name }: Mission): void {
  const accounts = party.members.map((member) => member.account);
  const lacking = party.players.filter((player) => !player.data.skulls.includes(id));
  void party.update(({ skulls }) => {
    skulls[id] = [...new Set([...skulls[id], ...accounts])];
  });
  party.players.forEach(shareSkulls);
  for (const player of party.players) {
    player.toast(`The skull of ${name} is yours! That makes ${countSkulls(party)} of ${ALL_SKULLS}.`, { seconds: 6 });
    player.sound("fanfare");
    const above = vec.add(player.position, [0, 3.5, 0]);
    const skull = map.spawn("skull", vec.add(above, player.carrier?.velocity ?? [0, 0, 0]), {
      owner: player,
      audience: "owner",
    });
    player.effect("firework", skull);
    after(5, () => skull.exists && skull.remove());
    const isLast = id === "crown" ? countSkulls(party) === ALL_SKULLS : player.data.skulls.length === ALL_SKULLS;
    if (isLast && lacking.includes(player)) celebrate(player);
  }
}

function celebrate(player: Player): void {
  const colours = ["#ffd24a", "#ff6a5a", "#7fd8ff", "#b6ff7a"];
  for (let rocket = 0; rocket < 24; rocket++) {
    after(1 + rocket * 0.45, () => {
      if (!player.exists) return;
      const at = vec.add(
        player.position,
        vec.add(vec.scale(vec.ahead(rocket * 137), 35), [0, 16 + (rocket % 5) * 3, 0]),
      );
      player.effect("firework", at, { colour: colours[rocket % colours.length] });
      player.sound("cannon", { volume: 0.25, pitch: 1.6 });
    });
  }
  const ending = `The Pirate King is sunk, and thirteen skulls hang from your mast. From Gull Rock to the Crown, the sea is yours, Captain ${player.name}.`;
  void player.ask(ending, ["Sail on"], { speaker: "The end" });
  for (const other of map.players) other.say(`${player.name} has won all thirteen skulls.`);
}
