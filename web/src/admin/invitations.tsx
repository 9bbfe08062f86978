import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Fields } from "../ui/async-form";
import { ActionButton } from "./action-button";
import { ActionForm } from "./action-form";
import type { Found, Invitation, Person, Records } from "./api";
import type { AdminClient } from "./client";
import { LinkField } from "./link-field";
import { formatDate } from "./text";

const OWN_MACHINE = /^(localhost|127\.\d+\.\d+\.\d+|\[::1\])$/;

/** Who has used each invitation. They are fetched only while that invitation's list is open. */
export class Invitations {
  readonly users = signal<ReadonlyMap<string, Person[]>>(new Map());

  constructor(private readonly client: AdminClient) {}

  setOpen(key: string, isOpen: boolean): void {
    const users = new Map(this.users.value);
    if (isOpen) users.set(key, []);
    else users.delete(key);
    this.users.value = users;
    // After a failure, the next refresh tries again.
    this.refresh().catch(() => {});
  }

  async refresh(): Promise<void> {
    for (const key of this.users.value.keys()) {
      const { players } = await this.client.ask<Found>(`roster?invitation=${key}`);
      if (this.users.value.has(key)) this.users.value = new Map(this.users.value).set(key, players);
    }
  }
}

interface Props {
  client: AdminClient;
  invitations: Invitations;
}

export function InvitationsCard({ client, invitations, records }: Props & { records?: Records }): JSX.Element {
  const [newLink, setNewLink] = useState("");
  const invite = async ({ label, uses, days }: Fields): Promise<unknown> => {
    const answer = await client.act({ action: "invite", label, uses: Number(uses), days: Number(days) });
    if (answer?.link) setNewLink(new URL(answer.link, client.playersUrl.value).href);
    return answer;
  };
  return (
    <section id="invitations-card">
      <h2>Invitations</h2>
      <p id="access">{records && describeAccess(records.rules.closed, client.playersUrl.value)}</p>
      <ActionForm id="invite" class="row" send={invite}>
        <input
          name="label"
          aria-label="Label"
          placeholder="Label, such as Class 7B"
          maxLength={60}
          autocomplete="off"
        />
        <label>
          People <input name="uses" type="number" min={1} max={1_000_000} defaultValue="30" required />
        </label>
        <label>
          Days <input name="days" type="number" min={1} max={3650} defaultValue="7" required />
        </label>
        <button type="submit">Make a link</button>
      </ActionForm>
      <div id="new-invitation" class="row" hidden={!newLink}>
        <LinkField id="invitation" label="The new link, which is shown only now" url={newLink} />
      </div>
      <ul id="invitations">
        {records?.invitations.map((invitation) => (
          <InvitationRow key={invitation.key} client={client} invitations={invitations} invitation={invitation} />
        ))}
      </ul>
      <button id="admit-present" class="quiet" type="button" onClick={() => client.act({ action: "admitPresent" })}>
        Invite everyone who is here
      </button>
    </section>
  );
}

function InvitationRow({ client, invitations, invitation }: Props & { invitation: Invitation }): JSX.Element {
  const { key, label, usesLeft, used, ends, works } = invitation;
  const users = invitations.users.value.get(key);
  return (
    <li>
      <div>
        <b>
          <bdi>{label || "No label"}</bdi>
        </b>
        <small>{works ? `For ${usesLeft} more, until ${formatDate(ends)}` : "It no longer works"}</small>
        {used > 0 && (
          <details onToggle={({ currentTarget }) => invitations.setOpen(key, currentTarget.open)}>
            <summary>{`Used by ${used}`}</summary>
            {users?.map(({ id, name, isInvited }) => (
              <p key={id} class="row covered">
                <bdi>{name}</bdi>
                {isInvited ? (
                  <ActionButton label="Withdraw" onClick={() => client.act({ action: "withdraw", who: id })} />
                ) : (
                  <small>withdrawn</small>
                )}
              </p>
            ))}
          </details>
        )}
      </div>
      {works && <ActionButton label="Revoke" onClick={() => client.act({ action: "revoke", invitation: key })} />}
    </li>
  );
}

function describeAccess(isClosed: boolean, playersUrl: string): string {
  const access = isClosed ? "Newcomers need one of these links." : "This world is open, so nobody needs one.";
  const isLocal = OWN_MACHINE.test(new URL(playersUrl).hostname);
  const reach = isLocal ? ". It works on this computer alone: start the server with --lan." : "";
  return `${access} The players' address is ${playersUrl}${reach}`;
}
