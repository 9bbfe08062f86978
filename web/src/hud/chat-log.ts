import type { ChatKind } from "../generated/core";
import type { ChatLine } from "../session";
import { t } from "../words/words";
import { element, isolated, make } from "./element";

const KEPT_LINES = 200;
const TAGS: Partial<Record<ChatKind, string>> = {
  nearby: "nearby",
  party: "party",
  private: "from",
  sent: "to",
  announcement: "announcement",
};

/** The lines that have been said, in whatever map. */
export class ChatLog {
  private readonly log = element("chat-log");
  private isScrollDue = false;

  constructor(private readonly onName: (line: ChatLine) => void) {
    addEventListener("resize", () => this.scrollSoon());
  }

  /** Everything goes in as text, and in its own `bdi`, so that no name can restyle or reorder a line. */
  add(said: ChatLine): void {
    const { kind, text, isStaff } = said;
    const line = make("p", { className: kind });
    const name = make("bdi", { className: "name", onclick: () => this.onName(said) }, said.name);
    const [tag, badge] = [TAGS[kind], isStaff ? make("b", { className: "badge" }, t("staff")) : ""];
    if (kind === "notice") line.append(t(text));
    else if (kind === "joined" || kind === "left") line.append(name, ` ${t(kind)}`);
    else
      line.append(
        tag ? make("small", {}, `${t(tag)} `) : "",
        badge,
        name,
        kind === "emote" ? " " : ": ",
        isolated(text),
      );
    this.log.append(line);
    if (this.log.childElementCount > KEPT_LINES) this.log.firstElementChild?.remove();
    this.scrollSoon();
  }

  /** Scrolling forces a layout, which a burst of lines should pay for only once. */
  scrollSoon(): void {
    if (this.isScrollDue) return;
    this.isScrollDue = true;
    requestAnimationFrame(() => {
      this.isScrollDue = false;
      if (!this.log.matches(".open :hover")) this.log.scrollTop = this.log.scrollHeight;
    });
  }
}
