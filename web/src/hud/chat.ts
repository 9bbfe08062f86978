import type { ChatKind } from "../session";
import { ChatLog } from "./chat-log";
import { element, isForElement, make, words } from "./element";

const MOST_CHARS = 300;
/** Safari ends a composition before it reports the Enter that ended it, and marks that key with this code. */
const COMPOSING_KEY_CODE = 229;
const REPLY = /^[/／]r(?:eply)?\s+/i;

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
  private readonly log = new ChatLog((name) => this.writeTo(name));
  private readonly input = element<HTMLInputElement>("chat-input");
  private channel = CHANNELS[0];
  /** To whoever was last written to, or last wrote. */
  private reply: Channel | undefined;

  /** `send` returns whether the text could be sent. */
  constructor(private readonly send: (text: string) => boolean) {
    addEventListener("keydown", (event) => this.onKey(event));
    element("touch-chat").addEventListener("click", () => this.setOpen(true));
    element("chat-channel").onclick = () => this.nextChannel();
    // Losing the focus closes the box, which a press on one of its own parts must not.
    element("chat").addEventListener("mousedown", (event) => event.target === this.input || event.preventDefault());
    this.input.addEventListener("blur", () => this.setOpen(false));
  }

  add(kind: ChatKind, parts: string[]): void {
    if (kind === "private" || kind === "sent") this.reply = privately(parts[0]);
    this.log.add(kind, parts);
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

  writeTo(name: string): void {
    this.reply = privately(name);
    this.use(this.reply);
    this.setOpen(true);
  }

  draft(text: string): void {
    this.input.value = text;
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
    const typed = this.input.value.trim();
    if (REPLY.test(typed) && !this.reply) {
      this.add("notice", ["There is no private message to answer."]);
      return false;
    }
    const reply = (): string => this.reply?.command ?? "";
    const line = /^[/／]/.test(typed) ? typed.replace(REPLY, reply) : this.channel.command + typed;
    if (typed && !this.send(line)) return false;
    this.input.value = "";
    return true;
  }

  private nextChannel(): void {
    const channels = this.reply ? [...CHANNELS, this.reply] : CHANNELS;
    this.use(channels[(channels.findIndex((it) => it.command === this.channel.command) + 1) % channels.length]);
  }

  private use(channel: Channel): void {
    this.channel = channel;
    this.input.maxLength = MOST_CHARS - channel.command.length;
    element("chat-channel").replaceChildren(words(channel.label));
  }

  private setOpen(isOpen: boolean): void {
    element("chat-box").hidden = !isOpen;
    element("chat").classList.toggle("open", isOpen);
    this.log.scrollSoon();
    if (isOpen) this.input.focus();
    else this.input.blur();
  }
}

function privately(name: string): Channel {
  return { label: `To ${name}`, command: `/whisper "${name}" ` };
}
