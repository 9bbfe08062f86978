import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { readFields } from "../ui/async-form";
import { ActionForm } from "./action-form";
import type { Person, Sanction } from "./api";
import type { AdminClient } from "./client";
import { LinkField } from "./link-field";
import { PlayerActions, type Terms } from "./player-actions";
import type { Selection } from "./selection";
import { formatDate } from "./text";

interface Props {
  client: AdminClient;
  selection: Selection;
  sanctions: Sanction[];
}

/** What staff know of the player whom they have chosen, and what they can do to them. */
export function PlayerCard(props: Props): JSX.Element {
  const { selection } = props;
  const card = useRef<HTMLDivElement>(null);
  const [person, isLoading] = [selection.person.value, selection.isLoading.value];
  useLayoutEffect(() => {
    if (!isLoading) card.current?.scrollIntoView({ block: "nearest" });
  }, [isLoading]);
  // The card is inert while it loads, since its buttons still belong to the previous player.
  return (
    <div ref={card} id="chosen" hidden={!person} inert={isLoading}>
      {person && <PlayerDetails key={selection.serial.value} person={person} {...props} />}
    </div>
  );
}

function PlayerDetails({ client, selection, sanctions, person }: Props & { person: Person }): JSX.Element {
  const terms = useRef<HTMLFormElement>(null);
  const [recoveryLink, setRecoveryLink] = useState<string>();
  const readTerms = (): Terms => {
    const { reason, minutes, byAddress } = readFields(terms.current as HTMLFormElement);
    return { reason, minutes: Number(minutes) || undefined, byAddress: Boolean(byAddress) };
  };
  const recover = async (): Promise<void> => {
    const link = (await client.act({ action: "recover", who: person.id }))?.link;
    if (link) setRecoveryLink(link);
  };
  return (
    <>
      <div class="row">
        <h3 id="chosen-name" dir="auto">
          {person.name}
        </h3>
        <button id="chosen-close" class="quiet" type="button" onClick={() => selection.clear()}>
          Done
        </button>
      </div>
      <small id="chosen-about">{describe(person)}</small>
      <form
        ref={terms}
        id="terms"
        hidden={person.id === client.ownId.value}
        onSubmit={(event) => event.preventDefault()}
      >
        <input
          id="reason"
          name="reason"
          aria-label="Reason"
          placeholder="Reason, which they will see"
          maxLength={300}
          autocomplete="off"
        />
        <div class="row">
          <select id="minutes" name="minutes" aria-label="For how long">
            <option value="10">10 minutes</option>
            <option value="60">1 hour</option>
            <option value="1440">1 day</option>
            <option value="10080">1 week</option>
            <option value="">Until lifted</option>
          </select>
          <label>
            <input id="by-address" name="byAddress" type="checkbox" /> Ban their address too
          </label>
        </div>
        <small>A mute or a ban also covers the guests of their browser, until you free them.</small>
      </form>
      <PlayerActions
        client={client}
        person={person}
        sanctions={sanctions}
        readTerms={readTerms}
        onRecover={recover}
        onTeleport={() => {
          selection.teleporting.value = person;
        }}
      />
      {recoveryLink && (
        <div id="recovery">
          <p>
            They type <code id="recovery-code">{recoveryLink.split("=")[1]}</code> under “I have a recovery code”, or
            open this link.
          </p>
          <div class="row">
            <LinkField
              id="recovery-link"
              label="The recovery link"
              url={new URL(recoveryLink, client.playersUrl.value).href}
            />
          </div>
        </div>
      )}
      <ActionForm id="rename" class="row" send={({ name }) => client.act({ action: "rename", who: person.id, name })}>
        <input name="name" aria-label="New name" placeholder="New name" maxLength={24} autocomplete="off" required />
        <button class="quiet" type="submit">
          Rename
        </button>
      </ActionForm>
    </>
  );
}

function describe({ role, map, seen, hasPassword, isVouchedFor, isInvited, invitation }: Person): string {
  const signIn = isVouchedFor ? "signs in on your site" : hasPassword ? "has a password" : "a guest, with no password";
  const parts = [role === "player" ? "" : role, map === null ? `last joined ${formatDate(seen)}` : "here now", signIn];
  if (isInvited && !isVouchedFor) parts.push(invitation ? `invited by “${invitation}”` : "invited");
  return parts.filter(Boolean).join(" · ");
}
