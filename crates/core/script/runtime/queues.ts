/** Who is waiting for a match. The server forms the matches. */
import type * as api from "holm";
import { choice, number, options, text } from "./checks";
import { catalogue } from "./native";
import type { Player } from "./player";
import { onUndo, request, tell } from "./promises";

const NAMES = Object.keys(catalogue.queues);

interface Ticket {
  queue: string;
  isOpen: boolean;
}

const tickets = new WeakMap<Player, Ticket>();

export function queueOf(player: Player): string | undefined {
  const ticket = tickets.get(player);
  return ticket?.isOpen ? ticket.queue : undefined;
}

/** The server closes any earlier ticket that one of them is on. */
export function joinQueue(party: Player[], name: string, given?: api.QueueOptions): Promise<boolean> {
  const queue = NAMES[choice(name, "queue", NAMES)];
  const { mode = "", rating = 0 } = options(given, "mode", "rating");
  const wanted = { queue, mode: text(mode, "`mode`", 100), rating: number(rating, "`rating`", -1e9, 1e9) };
  const answer = request<boolean>({ queue: { players: party.map((member) => member.live()), ...wanted } });
  const ticket = { queue, isOpen: true };
  for (const member of party) tickets.set(member, ticket);
  return answer.finally(() => Object.assign(ticket, { isOpen: false }));
}

export function leaveQueue(player: Player): void {
  const ticket = tickets.get(player);
  if (!ticket?.isOpen) return;
  tell({ leaveQueue: player.live() });
  ticket.isOpen = false;
  onUndo(() => Object.assign(ticket, { isOpen: true }));
}
