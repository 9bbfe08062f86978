import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Found } from "./api";
import type { AdminClient } from "./client";

const PAGE_ROWS = 100;

interface Query {
  find: string;
  skip: number;
}

/** Everyone who has ever joined, with those who are here first. */
export class Roster {
  readonly query = signal<Query>({ find: "", skip: 0 });
  /** The last answer, with the query that it answers. */
  readonly page = signal<Found & Query>();
  private reading: Promise<void> | undefined;

  constructor(private readonly client: AdminClient) {}

  search(find: string, skip: number): void {
    this.query.value = { find, skip: Math.max(skip, 0) };
    // After a failure, the next refresh tries again.
    this.refresh().catch(() => {});
  }

  /** One search runs at a time, however quickly a name is typed. */
  refresh(): Promise<void> {
    this.reading ??= this.read().finally(() => {
      this.reading = undefined;
    });
    return this.reading;
  }

  private async read(): Promise<void> {
    const query = this.query.value;
    const found = await this.client.ask<Found>(`roster?find=${encodeURIComponent(query.find)}&skip=${query.skip}`);
    if (query !== this.query.value) return this.read();
    this.page.value = { ...found, ...query };
  }
}

interface Props {
  roster: Roster;
  chosen: number | undefined;
  onChoose: (id: number) => void;
}

export function RosterList({ roster, chosen, onChoose }: Props): JSX.Element {
  const list = useRef<HTMLUListElement>(null);
  const [query, page] = [roster.query.value, roster.page.value];
  const { found = 0, skip = 0, players = [] } = page ?? {};
  const turn = (pages: number): void => roster.search(query.find, query.skip + pages * PAGE_ROWS);
  useLayoutEffect(() => {
    if (list.current) list.current.scrollTop = 0;
  }, [query]);
  return (
    <>
      <h2 id="players-count">{page ? describeCount(page) : "Players"}</h2>
      <input
        id="find"
        type="search"
        aria-label="Find a player"
        placeholder="Find a player, here or away"
        maxLength={24}
        value={query.find}
        onInput={({ currentTarget }) => roster.search(currentTarget.value, 0)}
      />
      <ul ref={list} id="players" data-none="Nobody.">
        {players.map(({ id, name, role, map }) => (
          <li key={id}>
            <button
              type="button"
              class={map === null ? "away" : undefined}
              aria-pressed={id === chosen}
              onClick={() => onChoose(id)}
            >
              <bdi>{name}</bdi>
              <small>
                {role !== "player" && `${role}, `}
                <bdi>{map === null ? "away" : map || "loading"}</bdi>
              </small>
            </button>
          </li>
        ))}
      </ul>
      <div id="pages" class="row" hidden={found <= PAGE_ROWS && skip === 0}>
        <button id="page-back" class="quiet" type="button" disabled={skip === 0} onClick={() => turn(-1)}>
          Previous
        </button>
        <small id="page-range">{`${skip + 1} to ${skip + players.length} of ${found.toLocaleString()}`}</small>
        <button id="page-next" class="quiet" type="button" disabled={skip + PAGE_ROWS >= found} onClick={() => turn(1)}>
          Next
        </button>
      </div>
    </>
  );
}

function describeCount({ present, found, find }: Found & Query): string {
  const here = present === 1 ? "1 player is here" : `${present.toLocaleString()} players are here`;
  return find ? here : `${here}, of ${found.toLocaleString()}`;
}
