import type { ChatLine } from "../session";
import { ChatLog } from "./chat-log";
import { element, isForElement, make, words } from "./element";

const MOST_CHARS = 300;
/** Safari ends a composition before it reports the Enter that ended it, and marks that key with this code. */
const COMPOSING_KEY_CODE = 229;
const COMMAND = /^[/／]/;
const REPLY = /^[/／]r(?:eply)?\s+/i;

/** A name can change, or pass to another player, so a message goes by the account. */
interface Player {
  account: string;
  name: string;
}

/** What was so when the player began to type the line in the box. */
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

const CHANNELS: Channel[] = [
  { label: "World", command: "" },
  { label: "Nearby", command: "/nearby " },
  { label: "Party", command: "/party " },
];

/** The box to write in, with its channel and the emotes. */
export class Chat {
  private readonly log = new ChatLog((line) => this.writeTo(line));
  private readonly input = element<HTMLInputElement>("chat-input");
  private channel = CHANNELS[0];
  /** To whoever last wrote to this player. */
  private reply: Channel | undefined;
  /** To whoever they last wrote to. */
  private lastPrivate: Channel | undefined;
  /** For the next line alone. */
  private reporting: Channel | undefined;
  private draft: Draft | undefined;

  /** `send` returns whether the text could be sent. */
  constructor(private readonly send: (text: string) => boolean) {
    addEventListener("keydown", (event) => this.onKey(event));
    element("touch-chat").addEventListener("click", () => this.setOpen(true));
    element("chat-channel").onclick = () => this.nextChannel();
    // Losing the focus closes the box, which a press on one of its own parts must not.
    element("chat").addEventListener("mousedown", (event) => event.target === this.input || event.preventDefault());
    this.input.addEventListener("blur", () => this.setOpen(false));
    this.input.addEventListener("input", () => this.review());
  }

  add(line: ChatLine): void {
    const [{ kind, account }, name, { draft }] = [line, line.name.toLowerCase(), this];
    if (kind === "private") this.reply = privately(line);
    if (kind === "sent") this.lastPrivate = privately(line);
    if (kind === "left" && !draft?.left.has(name)) draft?.left.set(name, account);
    if (kind === "joined" && (draft?.left.get(name) ?? account) !== account) draft?.retaken.push(line.name);
    this.log.add(line);
  }

  notify(text: string): void {
    this.add({ kind: "notice", name: "", account: "", text, isStaff: false });
  }

  offerEmotes(emotes: string[]): void {
    const perform = (emote: string): void => {
      if (this.send(`/emote ${emote}`)) this.setOpen(false);
    };
    const buttons = emotes.map((emote) =>
      make("button", { type: "button", onclick: () => perform(emote) }, words(emote)),
    );
    element("chat-emotes").replaceChildren(...buttons);
  }

  writeTo(player: Player): void {
    this.lastPrivate = privately(player);
    this.use(this.lastPrivate);
    this.setOpen(true);
  }

  report({ account, name }: Player): void {
    this.reporting = { label: `Report ${name}`, command: `/report id:${account} ` };
    this.setOpen(true);
  }

  private onKey(event: KeyboardEvent): void {
    if (event.isComposing || event.keyCode === COMPOSING_KEY_CODE || element("hud").hidden) return;
    if (isForElement(event) && event.target !== this.input) return;
    const isOpen = event.target === this.input;
    if (event.key === "Escape") this.setOpen(false);
    if (event.key === "Tab" && isOpen) this.nextChannel();
    else if (event.key === "Enter" && !event.repeat) this.setOpen(!isOpen || !this.submit());
    else return;
    event.preventDefault();
  }

  /** What cannot be sent stays in the box. */
  private submit(): boolean {
    const [typed, { draft }] = [this.input.value.trim(), this];
    const retaken = draft?.retaken.splice(0).find((name) => typed.toLowerCase().includes(name.toLowerCase()));
    if (retaken && COMMAND.test(typed) && !REPLY.test(typed)) {
      this.notify(`That was not sent: ${retaken} is now another player's name. Send it again if you mean them.`);
      return false;
    } else if (REPLY.test(typed) && !draft?.reply) {
      this.notify("There is no private message to answer.");
      return false;
    }
    const command = typed.replace(REPLY, () => draft?.reply?.command ?? "");
    const line = COMMAND.test(typed) ? command : (this.reporting ?? this.channel).command + typed;
    if ((typed || this.reporting) && !this.send(line)) return false;
    this.input.value = "";
    return true;
  }

  private nextChannel(): void {
    const all = [...CHANNELS, this.lastPrivate, this.reply, this.channel].filter((it) => it !== undefined);
    const channels = [...new Map(all.map((it) => [it.command, it])).values()];
    this.use(channels[(channels.findIndex((it) => it.command === this.channel.command) + 1) % channels.length]);
  }

  private use(channel: Channel): void {
    [this.channel, this.reporting] = [channel, undefined];
    this.review();
  }

  /** Fixes the recipient of a reply at the first key, and shows who will get the line. */
  private review(): void {
    const { value } = this.input;
    this.draft = value ? (this.draft ?? { reply: this.reply, left: new Map(), retaken: [] }) : undefined;
    const channel = (REPLY.test(value) ? this.draft?.reply : undefined) ?? this.reporting ?? this.channel;
    this.input.maxLength = MOST_CHARS - channel.command.length;
    element("chat-channel").replaceChildren(words(channel.label));
  }

  private setOpen(isOpen: boolean): void {
    // Words that were meant for the staff must not go to another channel when the box is next opened.
    if (!isOpen && !this.input.value) this.reporting = undefined;
    this.review();
    element("chat-box").hidden = !isOpen;
    element("chat").classList.toggle("open", isOpen);
    this.log.scrollSoon();
    if (isOpen) this.input.focus();
    else this.input.blur();
  }
}

function privately({ account, name }: Player): Channel {
  return { label: `To ${name}`, command: `/whisper id:${account} ` };
}
