import { signal } from "@preact/signals";
import type { JSX, TargetedSubmitEvent } from "preact";
import { useRef } from "preact/hooks";
import type { Core } from "../../../core/core.js";
import type { UiEventOf } from "../../ui-events";
import { t } from "../../words/words";
import { readFields } from "../async-form";
import { CopyButton } from "../copy-button";
import { Popover, PopoverButton, PopoverPanel } from "./popover";

const INVITATION_MS = 30_000;

/** The player's party, and invitations from others. */
export class Party {
  readonly popover = new Popover("party");
  readonly invitation = signal<UiEventOf<"invitation">>();
  private readonly current = signal<UiEventOf<"party">>();
  private dismissal: number | undefined;

  constructor(
    readonly core: Core,
    private readonly playersUrl: () => string,
  ) {}

  get state(): UiEventOf<"party"> | undefined {
    return this.current.value;
  }

  /** The link that brings a friend to this player. */
  get url(): string {
    return new URL(`?party=${this.state?.code}`, this.playersUrl()).href;
  }

  /** Whether the player is in a party with others. A guest in another's party is, even while its other members are away. */
  get isShared(): boolean {
    return this.state !== undefined && (this.state.members.length > 1 || this.state.isGuest);
  }

  show(state: UiEventOf<"party">): void {
    this.current.value = state;
  }

  showInvitation(invitation: UiEventOf<"invitation">): void {
    this.invitation.value = invitation;
    clearTimeout(this.dismissal);
    this.dismissal = setTimeout(() => this.answerInvitation(false), INVITATION_MS);
  }

  answerInvitation(isAccepted: boolean): void {
    if (isAccepted && this.invitation.value) this.core.join_party(this.invitation.value.code);
    this.invitation.value = undefined;
  }
}

export function PartyButton({ party }: { party: Party }): JSX.Element {
  const { state } = party;
  return (
    <PopoverButton state={party.popover} hidden={!state || state.most < 2}>
      {t(party.isShared ? `Party of ${state?.members.length}` : "Invite")}
    </PopoverButton>
  );
}

export function PartyPanel({ party }: { party: Party }): JSX.Element {
  const { core, state, popover } = party;
  const link = useRef<HTMLInputElement>(null);
  const invite = (event: TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    core.invite(readFields(event.currentTarget).name);
    event.currentTarget.reset();
  };
  return (
    <PopoverPanel state={popover} label={t("Your party")} ignoresDoubleClicks>
      <h2>{t("Your party")}</h2>
      <ul id="party-members">
        {state?.members.map(({ number, name, map }) => (
          <li key={number}>
            <bdi>{name}</bdi>
            <small>
              <bdi>{t(`${number === state.leader && state.members.length > 1 ? "leader, " : ""}in ${map || "…"}`)}</bdi>
            </small>
            {state.leader === state.you && number !== state.you && (
              <button type="button" class="quiet" onClick={() => core.remove_from_party(number)}>
                {t("Remove")}
              </button>
            )}
          </li>
        ))}
      </ul>
      <label for="party-link">{t("This link brings a friend straight to you")}</label>
      <div class="row">
        <input ref={link} id="party-link" readOnly value={state ? party.url : ""} />
        <CopyButton key={popover.isOpen} id="party-copy" field={link} onDone={() => link.current?.blur()} />
      </div>
      <label for="party-name">{t("Or invite someone who is here")}</label>
      <form id="party-invite" class="row" onSubmit={invite}>
        <input id="party-name" name="name" maxLength={24} placeholder={t("Their name")} autocomplete="off" required />
        <button type="submit">{t("Invite")}</button>
      </form>
      <button
        id="party-leave"
        class="quiet"
        type="button"
        hidden={!party.isShared}
        onClick={() => core.remove_from_party()}
      >
        {t("Leave the party")}
      </button>
    </PopoverPanel>
  );
}

export function PartyInvitation({ party }: { party: Party }): JSX.Element {
  const invitation = party.invitation.value;
  return (
    <div id="invitation" class="paper" role="alert" hidden={!invitation}>
      {invitation && (
        <>
          <p>
            <bdi>{invitation.from}</bdi>
            {` ${t("invites you to their party.")}`}
          </p>
          <button type="button" onClick={() => party.answerInvitation(true)}>
            {t("Join")}
          </button>
          <button type="button" class="quiet" onClick={() => party.answerInvitation(false)}>
            {t("No")}
          </button>
        </>
      )}
    </div>
  );
}
