import { element, isolated, make } from "../hud/element";
import type { Found, Person } from "./api";
import type { AdminClient } from "./client";
import { fill } from "./widgets";

const PAGE_ROWS = 100;

/** Everyone who has ever joined, with those who are here first. */
export class Roster {
  private readonly finder = element<HTMLInputElement>("find");
  private players: Person[] = [];
  private marked: number | undefined;
  private skipped = 0;
  private reading: Promise<void> | undefined;

  constructor(
    private readonly client: AdminClient,
    private readonly choose: (id: number) => void,
  ) {
    const turn = (to: number): void => {
      this.skipped = Math.max(to, 0);
      element("players").scrollTop = 0;
      this.refresh().catch(() => {});
    };
    this.finder.oninput = () => turn(0);
    element("page-back").onclick = () => turn(this.skipped - PAGE_ROWS);
    element("page-next").onclick = () => turn(this.skipped + PAGE_ROWS);
  }

  /** One search runs at a time, however quickly a name is typed. */
  refresh(): Promise<void> {
    this.reading ??= this.read().finally(() => {
      this.reading = undefined;
    });
    return this.reading;
  }

  mark(id: number | undefined): void {
    this.marked = id;
    const rows = this.players.map(({ id, name, role, map }) => ({ id, name, role, map, isMarked: id === this.marked }));
    fill("players", rows, ({ id, name, role, map, isMarked }) => {
      const where = isolated(map === null ? "away" : map || "loading");
      const about = make("small", {}, role === "player" ? "" : `${role}, `, where);
      const look = { type: "button" as const, className: map === null ? "away" : "", ariaPressed: String(isMarked) };
      return make("li", {}, make("button", { ...look, onclick: () => this.choose(id) }, isolated(name), about));
    });
  }

  private async read(): Promise<void> {
    const query = (): string => `roster?find=${encodeURIComponent(this.finder.value)}&skip=${this.skipped}`;
    const asked = query();
    const { present, found, players } = await this.client.ask<Found>(asked);
    if (asked !== query()) return this.read();
    const here = present === 1 ? "1 player is here" : `${present.toLocaleString()} players are here`;
    element("players-count").textContent = this.finder.value ? here : `${here}, of ${found.toLocaleString()}`;
    element("pages").hidden = found <= PAGE_ROWS && this.skipped === 0;
    element("page-range").textContent =
      `${this.skipped + 1} to ${this.skipped + players.length} of ${found.toLocaleString()}`;
    element<HTMLButtonElement>("page-back").disabled = this.skipped === 0;
    element<HTMLButtonElement>("page-next").disabled = this.skipped + PAGE_ROWS >= found;
    this.players = players;
    this.mark(this.marked);
  }
}
