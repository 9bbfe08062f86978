import type { Core } from "../../core/core.js";
import type { CueOf, Listed, Role } from "../cues";
import { t } from "../words/words";
import type { Chat } from "./chat";
import { element, isolated, make, words } from "./element";
import { Popover } from "./popover";

const REFRESH_MS = 2000;
const TYPING_MS = 300;

/** Who is in the world, and what can be done about each. Every button stands for a chat command. */
export class Players {
  role: Role = "player";
  ownName = "";
  private readonly popover = new Popover("players", () => this.askSoon(0));
  private readonly filter = element<HTMLInputElement>("players-filter");
  private timer: number | undefined;
  private shown = "";
  private expanded: string | undefined;

  constructor(
    private readonly core: Core,
    private readonly chat: Chat,
  ) {
    this.filter.oninput = () => this.askSoon(TYPING_MS);
  }

  /** For `/players`. */
  open(filter: string): void {
    this.filter.value = filter;
    this.popover.setOpen(true);
  }

  show({ total, players }: CueOf<"players">): void {
    const shown = JSON.stringify([total, players, this.role]);
    if (shown === this.shown) return;
    this.shown = shown;
    element("players-count").textContent = t(total === 1 ? "1 player" : `${total.toLocaleString()} players`);
    element("players-list").replaceChildren(...players.map((player) => this.row(player)));
  }

  private askSoon(delay: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      if (!this.popover.isOpen) return;
      this.core.ask_for_players(this.filter.value);
      this.askSoon(REFRESH_MS);
    }, delay);
  }

  private row({ account, name, map, role, isBlocked }: Listed): HTMLElement {
    const player = { account: String(account), name };
    const badge = role === "player" ? "" : make("b", { className: "badge" }, t(role));
    const about = make("small", {}, name === this.ownName ? t("you") : words(isBlocked ? "blocked" : map));
    if (name === this.ownName) return make("li", {}, make("p", {}, isolated(name), badge, about));
    const button = (label: string, onclick: () => void): HTMLElement =>
      make("button", { type: "button", className: "quiet", onclick }, t(label));
    const run =
      (command: string, rest = "") =>
      (): void => {
        this.core.say(`/${command} id:${account} ${rest}`);
        this.askSoon(TYPING_MS);
      };
    const write = (start: () => void) => (): void => {
      this.popover.setOpen(false);
      start();
    };
    const actions = [
      button(
        "Message",
        write(() => this.chat.writeTo(player)),
      ),
      button("Invite", () => this.core.invite(`id:${account}`)),
      button(isBlocked ? "Unblock" : "Block", run(isBlocked ? "unblock" : "block")),
      button(
        "Report…",
        write(() => this.chat.report(player)),
      ),
    ];
    if (this.role !== "player")
      actions.push(
        button("Go to", run("goto")),
        button("Mute 10 min", run("mute", "10m")),
        button("Kick", run("kick")),
      );
    const summary = make("summary", {}, isolated(name), badge, about);
    summary.onclick = (): void => {
      this.expanded = this.expanded === name ? undefined : name;
    };
    return make(
      "li",
      {},
      make("details", { name: "player", open: name === this.expanded }, summary, make("div", {}, ...actions)),
    );
  }
}
