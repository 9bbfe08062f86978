// Tells those who meet on the quay that they can share one ship.
import { map, type Player } from "holm";
import { flat, spot } from "./places";
import { joinCrew, sloopOf } from "./ships";

const QUAY_METRES = 60;

/** Those who are alone in their party, on a quay with someone else. */
let strangers = new Set<Player>();
/** The party in which each player has been offered a place in a crew. */
const offered = new WeakMap<Player, string>();

export function couldInvite(player: Player): boolean {
  return strangers.has(player);
}

export function tendQuay(): void {
  const here = map.players.filter((it) => !it.isAway && flat(it.position, spot("port_start")) < QUAY_METRES);
  strangers = new Set(here.length > 1 ? here.filter((it) => it.party.players.length === 1) : []);
  const firsts = new Map<string, Player>();
  for (const player of here) {
    const { id } = player.party;
    const host = firsts.get(id);
    if (!host) {
      firsts.set(id, player);
    } else if (offered.get(player) !== id) {
      offered.set(player, id);
      if (sloopOf(player) !== sloopOf(host)) void offerPlace(player, host);
    }
  }
}

/** Puts a player at the guns of the ship that a friend sails in. */
export function sailWith(player: Player, friend: Player): void {
  const sloop = friend.exists && friend.party.id === player.party.id ? sloopOf(friend) : undefined;
  if (!sloop) return;
  joinCrew(player, sloop);
  player.toast("The guns are yours. To have your own sloop again, open the Logbook.", { seconds: 7 });
  friend.toast(`${player.name} has joined your crew.`, { seconds: 5 });
}

async function offerPlace(player: Player, host: Player): Promise<void> {
  host.toast(`You and ${player.name} can share one ship: one steers, and the other fires.`, { seconds: 9 });
  const together = `Sail with ${host.name}`;
  const answer = await player.ask(
    `You and ${host.name} can share one ship: one steers, and the other fires.`,
    [together, "Take my own sloop"],
    { speaker: "Old Barnaby", within: QUAY_METRES },
  );
  if (answer === together) sailWith(player, host);
}
