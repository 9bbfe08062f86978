import { element, isolated, make } from "../hud/element";
import type { Act, Live, Person, Records } from "./api";
import type { LiveMap } from "./live-map";
import { button, fill } from "./records";

/** The list of players, and what staff can do to the one who is chosen. */
export class People {
  me: Live["me"] | undefined;
  private players: Person[] = [];
  private chosen: { id: number; name: string } | undefined;

  constructor(
    private readonly act: Act,
    private readonly map: LiveMap,
  ) {
    element("chosen").onsubmit = (event) => event.preventDefault();
  }

  show({ total, players }: Records): void {
    this.players = players;
    element("players-count").textContent =
      total === 1 ? "1 player is here" : `${total.toLocaleString()} players are here`;
    this.render();
  }

  choose(person: { id: number; name: string }): void {
    this.chosen = person;
    this.map.chosen = person.id;
    element<HTMLFormElement>("chosen").reset();
    element("chosen").hidden = false;
    element("chosen-name").textContent = person.name;
    this.render();
    element("chosen").scrollIntoView({ block: "nearest" });
  }

  private render(): void {
    const rows = this.players.map((person) => ({ ...person, isChosen: person.id === this.chosen?.id }));
    fill("players", rows, (it) => {
      const about = make(
        "small",
        {},
        it.role === "player" ? "" : `${it.role}, `,
        isolated(it.map === null ? "away" : it.map || "loading"),
      );
      const onclick = (): void => this.choose(it);
      return make(
        "li",
        {},
        make(
          "button",
          { type: "button", ariaPressed: String(it.isChosen), onclick },
          isolated(it.name || "Not joined yet"),
          about,
        ),
      );
    });
    const role = rows.find((it) => it.isChosen)?.role ?? "player";
    if (this.chosen) fill("actions", [[this.chosen.id, role, this.me?.id]], () => this.buttons(role !== "player"));
  }

  private buttons(isStaff: boolean): Node {
    const { act, map, me } = this;
    const [who, name] = [this.chosen?.id, this.chosen?.name ?? ""];
    const field = (id: string): HTMLInputElement => element(id);
    const terms = (): object => ({
      who,
      reason: field("reason").value,
      minutes: Number(field("minutes").value) || undefined,
    });
    const move = button("Teleport…", () =>
      map.askForPlace(name, (place) => act({ action: "teleport", who, ...place })),
    );
    const buttons = [
      button("Mute", () => act({ action: "mute", ...terms() })),
      button("Kick", () => act({ action: "kick", who, reason: field("reason").value })),
      button("Ban", () => act({ action: "ban", ...terms(), byAddress: field("by-address").checked }), "grave"),
      move,
      button("Bring to me", () => act({ action: "send", who, to: me?.id })),
      button("Go to them", () => act({ action: "send", who: me?.id, to: who })),
    ];
    const appoint = (): unknown => act({ action: "appoint", who, role: isStaff ? "player" : "moderator" });
    if (me?.role === "owner") buttons.push(button(isStaff ? "Remove from staff" : "Make moderator", appoint));
    const all = new DocumentFragment();
    all.append(...(who === me?.id ? [move] : buttons));
    return all;
  }
}
