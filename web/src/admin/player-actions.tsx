import type { JSX } from "preact";
import { saveExport } from "../ui/files";
import { ActionButton } from "./action-button";
import type { Person, Sanction } from "./api";
import type { AdminClient } from "./client";
import { confirm } from "./confirm";

export interface Terms {
  reason: string;
  /** The length of a mute or a ban. If it is undefined, the sanction holds until it is lifted. */
  minutes: number | undefined;
  byAddress: boolean;
}

interface Props {
  client: AdminClient;
  person: Person;
  sanctions: Sanction[];
  readTerms: () => Terms;
  onRecover: () => void;
  onTeleport: () => void;
}

/** The buttons for all that this member of the staff may do to one player. */
export function PlayerActions({ client, person, sanctions, readTerms, onRecover, onTeleport }: Props): JSX.Element {
  const { id: who, role, isInvited, isVouchedFor } = person;
  const [me, isOwner] = [client.ownId.value, client.isOwner.value];
  const [isOther, isHere, isStaff] = [who !== me, person.map !== null, role !== "player"];
  const isUnder = (kind: Sanction["kind"]): boolean =>
    sanctions.some((it) => it.kind === kind && (it.id === who || it.also.some((other) => other.id === who)));
  const act = (action: string, details?: object): unknown => client.act({ action, who, ...details });
  const mute = (): void => {
    const { reason, minutes } = readTerms();
    act("mute", { reason, minutes });
  };
  return (
    <div id="actions" class="row">
      {isOther && <ActionButton label="Mute" onClick={mute} />}
      {isUnder("mute") && <ActionButton label="Unmute" onClick={() => act("unmute")} />}
      {isOther && isHere && <ActionButton label="Kick" onClick={() => act("kick", { reason: readTerms().reason })} />}
      {isOther && <ActionButton label="Ban" isGrave onClick={() => act("ban", readTerms())} />}
      {isUnder("ban") && <ActionButton label="Unban" onClick={() => act("unban")} />}
      {isHere && <ActionButton label="Teleport…" onClick={onTeleport} />}
      {isOther && isHere && (
        <>
          <ActionButton label="Bring to me" onClick={() => act("send", { to: me })} />
          <ActionButton label="Go to them" onClick={() => act("send", { who: me, to: who })} />
        </>
      )}
      {isOther && !isVouchedFor && (
        <>
          <ActionButton label="Recovery code" onClick={onRecover} />
          <ActionButton
            label={isInvited ? "Withdraw invitation" : "Invite"}
            onClick={() => act(isInvited ? "withdraw" : "admit")}
          />
        </>
      )}
      {isOwner && isOther && (
        <ActionButton
          label={isStaff ? "Remove from staff" : "Make moderator"}
          onClick={() => act("appoint", { role: isStaff ? "player" : "moderator" })}
        />
      )}
      {isOwner && <ActionButton label="Export" onClick={() => exportPlayer(client, person)} />}
      {isOwner && !isStaff && <ActionButton label="Delete…" isGrave onClick={() => deletePlayer(client, person)} />}
    </div>
  );
}

function exportPlayer(client: AdminClient, { id, name }: Person): Promise<unknown> {
  return client.run(async () => {
    saveExport(await client.ask("export", { who: id }));
    return { answer: `The data of ${name} has been downloaded.` };
  });
}

async function deletePlayer(client: AdminClient, { id, name }: Person): Promise<void> {
  const question = `Delete ${name}, with all their progress, scores and reports? It cannot be undone.`;
  if (await confirm(question, "Delete for good")) await client.run(() => client.ask("delete", { who: id }));
}
