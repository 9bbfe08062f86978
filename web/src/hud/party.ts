import type { Core } from "../../core/core.js";
import type { CueOf } from "../cues";
import { t } from "../words/words";
import { copyText, element, isolated, make, words } from "./element";
import { Popover } from "./popover";

const INVITATION_MS = 30_000;

/** The party's button and panel, and invitations from others. */
export class Party {
  state: CueOf<"party"> | undefined;
  private readonly link = element<HTMLInputElement>("party-link");
  private dismissal: number | undefined;

  constructor(
    private readonly core: Core,
    private readonly playersUrl: () => string,
  ) {
    new Popover("party", () => element("party-copy").replaceChildren(t("Copy")));
    element("party-leave").onclick = () => core.remove_from_party();
    element("party-copy").onclick = () => this.copyLink();
    element("party-invite").onsubmit = (event) => {
      event.preventDefault();
      const name = element<HTMLInputElement>("party-name");
      core.invite(name.value);
      name.value = "";
    };
  }

  /** The link that brings a friend to this player. */
  get url(): string {
    return new URL(`?party=${this.state?.code}`, this.playersUrl()).href;
  }

  show(state: CueOf<"party">): void {
    this.state = state;
    const { members, you, leader, most, isGuest } = state;
    Object.assign(element("party-button"), {
      hidden: most < 2,
      textContent: t(members.length > 1 || isGuest ? `Party of ${members.length}` : "Invite"),
    });
    element("party-leave").hidden = members.length < 2 && !isGuest;
    this.link.value = this.url;
    const rows = members.map(({ number, name, map }) => {
      const remove = make(
        "button",
        { type: "button", className: "quiet", onclick: () => this.core.remove_from_party(number) },
        t("Remove"),
      );
      const about = make(
        "small",
        {},
        words(`${number === leader && members.length > 1 ? "leader, " : ""}in ${map || "…"}`),
      );
      return make("li", {}, isolated(name), about, ...(leader === you && number !== you ? [remove] : []));
    });
    element("party-members").replaceChildren(...rows);
  }

  invite({ from, code }: CueOf<"invitation">): void {
    const box = element("invitation");
    const close = (): void => {
      box.hidden = true;
    };
    const accept = (): void => {
      this.core.join_party(code);
      close();
    };
    box.replaceChildren(
      make("p", {}, isolated(from), ` ${t("invites you to their party.")}`),
      make("button", { type: "button", onclick: accept }, t("Join")),
      make("button", { type: "button", className: "quiet", onclick: close }, t("No")),
    );
    box.hidden = false;
    clearTimeout(this.dismissal);
    this.dismissal = setTimeout(close, INVITATION_MS);
  }

  private async copyLink(): Promise<void> {
    element("party-copy").textContent = t((await copyText(this.link)) ? "Copied" : "Copy");
    this.link.blur();
  }
}
