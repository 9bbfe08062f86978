// A party counts every skull that a present member has. A player keeps those that were won while they were a member.
import { after, map, type Party, type Player, vec } from "holm";
import type { Mission } from "./run";

export const ALL_SKULLS = 13;

export function partyHas(party: Party, id: string): boolean {
  return party.data.skulls[id].some((account) => party.members.some((member) => member.account === account));
}

export function countSkulls(party: Party): number {
  return Object.keys(party.data.skulls).filter((id) => partyHas(party, id)).length;
}

/** For when a player arrives, or their party changes. */
export function shareSkulls(player: Player): void {
  const { party, account, data } = player;
  for (const [id, winners] of Object.entries(party.data.skulls)) {
    if (winners.includes(account) && !data.skulls.includes(id)) data.skulls.push(id);
  }
  const brought = data.skulls.filter((id) => !party.data.skulls[id].includes(account));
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
  for (const player of party.players) {
    shareSkulls(player);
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
