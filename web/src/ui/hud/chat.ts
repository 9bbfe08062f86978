import { signal } from "@preact/signals";
import type { ChatLine } from "../../session";

const KEPT_LINES = 200;
const COMMAND = /^[/／]/;
const REPLY = /^[/／]r(?:eply)?\s+/i;

/** A name can change, or pass to another player, so a message is addressed to the account. */
interface Player {
  account: string;
  name: string;
}

/** The state of the chat when the player began to type the line in the box. */
interface Draft {
  /** Whom `/r` answers. */
  reply: Channel | undefined;
  /** The accounts of those who have left since, by name, and those names that another player has then taken. */
  left: Map<string, string>;
  retaken: string[];
}

interface Channel {
  label: string;
  /** What goes before the player's words. */
  command: string;
}

const CHANNELS: Record<string, Channel> = {
  world: { label: "World", command: "/world " },
  map: { label: "Map", command: "/#map " },
  nearby: { label: "Nearby", command: "/nearby " },
  party: { label: "Party", command: "/party " },
  team: { label: "Team", command: "/#team " },
};

/** The lines that have been said, and the one that the player is writing. */
export class Chat {
  readonly lines = signal<{ key: number; line: ChatLine }[]>([]);
  readonly emotes = signal<string[]>([]);
  readonly isOpen = signal(false);
  readonly text = signal("");
  private readonly channel = signal(CHANNELS.world);
  private offered = [CHANNELS.world];
  /** A report takes the place of the channel for the next line alone. */
  private readonly reporting = signal<Channel>();
  /** The channel to whoever last wrote privately to this player. */
  private reply: Channel | undefined;
  /** The channel to whoever this player last wrote to privately. */
  private lastPrivate: Channel | undefined;
  private draft: Draft | undefined;
  private nextKey = 0;

  /** `send` returns whether the text could be sent. */
  constructor(private readonly send: (text: string) => boolean) {}

  /** Who will get the line that is in the box. */
  get destination(): Channel {
    const reply = REPLY.test(this.text.value) ? this.draft?.reply : undefined;
    return reply ?? this.reporting.value ?? this.channel.value;
  }

  add(line: ChatLine): void {
    const [{ kind, account }, name, { draft }] = [line, line.name.toLowerCase(), this];
    if (kind === "private") this.reply = privately(line);
    if (kind === "sent") this.lastPrivate = privately(line);
    if (kind === "left" && !draft?.left.has(name)) draft?.left.set(name, account);
    if (kind === "joined" && (draft?.left.get(name) ?? account) !== account) draft?.retaken.push(line.name);
    this.lines.value = [...this.lines.value.slice(1 - KEPT_LINES), { key: this.nextKey++, line }];
  }

  notify(text: string): void {
    this.add({ kind: "notice", name: "", account: "", text, isStaff: false });
  }

  /** A channel that has gone stays chosen while a line is being written for it, so that the line goes nowhere else. */
  offerChannels(names: string[]): void {
    const [before, { value: current }] = [this.offered, this.channel];
    this.offered = names.flatMap((name) => CHANNELS[name] ?? []);
    const hasGone = before.includes(current) && !this.offered.includes(current);
    if ((hasGone || current === before[0]) && !this.text.value) this.channel.value = this.offered[0] ?? current;
  }

  offerEmotes(emotes: string[]): void {
    this.emotes.value = emotes;
  }

  perform(emote: string): void {
    if (this.send(`/emote ${emote}`)) this.setOpen(false);
  }

  writeTo(player: Player): void {
    this.lastPrivate = privately(player);
    this.use(this.lastPrivate);
    this.setOpen(true);
  }

  report({ account, name }: Player): void {
    this.reporting.value = { label: `Report ${name}`, command: `/report id:${account} ` };
    this.setOpen(true);
  }

  setOpen(isOpen: boolean): void {
    // Words that were meant for the staff must not go to another channel when the box is next opened.
    if (!isOpen && !this.text.value) this.reporting.value = undefined;
    this.isOpen.value = isOpen;
  }

  /** The first key fixes the recipient of a reply, so that a message that comes meanwhile cannot redirect it. */
  setText(text: string): void {
    this.draft = text ? (this.draft ?? { reply: this.reply, left: new Map(), retaken: [] }) : undefined;
    this.text.value = text;
  }

  /** Sends the line, and returns whether the box may close. Text that cannot be sent stays in the box. */
  submit(): boolean {
    const [typed, { draft }] = [this.text.value.trim(), this];
    const retaken = draft?.retaken.splice(0).find((name) => typed.toLowerCase().includes(name.toLowerCase()));
    if (retaken && COMMAND.test(typed) && !REPLY.test(typed)) {
      this.notify(`That was not sent: ${retaken} is now another player's name. Send it again if you mean them.`);
      return false;
    } else if (REPLY.test(typed) && !draft?.reply) {
      this.notify("There is no private message to answer.");
      return false;
    }
    const command = typed.replace(REPLY, () => draft?.reply?.command ?? "");
    const line = COMMAND.test(typed) ? command : (this.reporting.value ?? this.channel.value).command + typed;
    if ((typed || this.reporting.value) && !this.send(line)) return false;
    this.setText("");
    return true;
  }

  nextChannel(): void {
    const current = this.channel.value;
    const all = [...this.offered, this.lastPrivate, this.reply, current].filter((it) => it !== undefined);
    const channels = [...new Map(all.map((it) => [it.command, it])).values()];
    this.use(channels[(channels.findIndex((it) => it.command === current.command) + 1) % channels.length]);
  }

  private use(channel: Channel): void {
    this.channel.value = channel;
    this.reporting.value = undefined;
  }
}

function privately({ account, name }: Player): Channel {
  return { label: `To ${name}`, command: `/whisper id:${account} ` };
}
