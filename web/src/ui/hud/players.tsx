import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { Core } from "../../../core/core.js";
import type { Listed, Role, UiEventOf } from "../../ui-events";
import { t } from "../../words/words";
import type { Chat } from "./chat";
import { Popover, PopoverButton, PopoverPanel } from "./popover";

const REFRESH_MS = 2000;
const TYPING_MS = 300;

/** Who is in the world. The server is asked only while the list is open. */
export class Players {
  readonly popover = new Popover("players", () => this.askSoon(0));
  readonly role = signal<Role>("player");
  readonly ownName = signal("");
  readonly filter = signal("");
  readonly list = signal<UiEventOf<"players">>();
  private timer: number | undefined;

  constructor(private readonly core: Core) {}

  open(filter: string): void {
    this.filter.value = filter;
    this.popover.open();
  }

  search(filter: string): void {
    this.filter.value = filter;
    this.askSoon(TYPING_MS);
  }

  invite({ account }: Listed): void {
    this.core.invite(`id:${account}`);
  }

  /** Sends a chat command about a player, and then asks for the list again to show its effect. */
  command(name: string, { account }: Listed, rest = ""): void {
    this.core.say(`/${name} id:${account} ${rest}`);
    this.askSoon(TYPING_MS);
  }

  private askSoon(delay: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      if (!this.popover.isOpen) return;
      this.core.ask_for_players(this.filter.value);
      this.askSoon(REFRESH_MS);
    }, delay);
  }
}

interface Props {
  players: Players;
  chat: Chat;
}

/** It shows its picture on a small screen, and its word on any other. */
export function PlayersButton({ players }: { players: Players }): JSX.Element {
  return (
    <PopoverButton state={players.popover} aria-label={t("Players")}>
      <svg viewBox="0 0 20 20" aria-hidden="true" stroke-width="2" stroke-linecap="round">
        <circle cx="7.5" cy="6" r="3" />
        <path d="M1.5 17a6 5 0 0 1 12 0M13.5 3.2a3 3 0 0 1 0 5.6M16 12.8a5 5 0 0 1 2.5 4.2" />
      </svg>
      <span>{t("Players")}</span>
    </PopoverButton>
  );
}

export function PlayersPanel({ players, chat }: Props): JSX.Element {
  const list = players.list.value;
  return (
    <PopoverPanel state={players.popover} label={t("Players")} ignoresDoubleClicks>
      <h2 id="players-count">{t(list ? describeCount(list.total) : "Players")}</h2>
      <input
        id="players-filter"
        type="search"
        aria-label={t("Find a player")}
        placeholder={t("Find a player")}
        maxLength={24}
        autocomplete="off"
        value={players.filter.value}
        onInput={({ currentTarget }) => players.search(currentTarget.value)}
      />
      <ul id="players-list">
        {list?.players.map((player) => (
          <PlayerRow key={player.account} player={player} players={players} chat={chat} />
        ))}
      </ul>
    </PopoverPanel>
  );
}

function PlayerRow({ player, players, chat }: Props & { player: Listed }): JSX.Element {
  const { account, name, map, role, isBlocked } = player;
  const isSelf = name === players.ownName.value;
  const heading = (
    <>
      <bdi>{name}</bdi>
      {role !== "player" && <b class="badge">{t(role)}</b>}
      <small>{isSelf ? t("you") : <bdi>{t(isBlocked ? "blocked" : map)}</bdi>}</small>
    </>
  );
  if (isSelf)
    return (
      <li>
        <p>{heading}</p>
      </li>
    );
  const compose = (start: "writeTo" | "report"): void => {
    players.popover.close();
    chat[start]({ account: String(account), name });
  };
  return (
    <li>
      <details name="player">
        <summary>{heading}</summary>
        <div>
          <Action label="Message" onClick={() => compose("writeTo")} />
          <Action label="Invite" onClick={() => players.invite(player)} />
          <Action
            label={isBlocked ? "Unblock" : "Block"}
            onClick={() => players.command(isBlocked ? "unblock" : "block", player)}
          />
          <Action label="Report…" onClick={() => compose("report")} />
          {players.role.value !== "player" && (
            <>
              <Action label="Go to" onClick={() => players.command("goto", player)} />
              <Action label="Mute 10 min" onClick={() => players.command("mute", player, "10m")} />
              <Action label="Kick" onClick={() => players.command("kick", player)} />
            </>
          )}
        </div>
      </details>
    </li>
  );
}

function Action({ label, onClick }: { label: string; onClick: () => void }): JSX.Element {
  return (
    <button type="button" class="quiet" onClick={onClick}>
      {t(label)}
    </button>
  );
}

function describeCount(total: number): string {
  return total === 1 ? "1 player" : `${total.toLocaleString()} players`;
}
