import type { JSX } from "preact";
import { ActionButton } from "./action-button";
import type { Sanction } from "./api";
import type { AdminClient } from "./client";
import { Detail, formatDate, Name } from "./text";

/** Each ban and mute, with all that it covers. */
export function SanctionsCard({ client, sanctions }: { client: AdminClient; sanctions: Sanction[] }): JSX.Element {
  return (
    <section>
      <h2>Bans and mutes</h2>
      <ul id="sanctions" data-none="None.">
        {sanctions.map((sanction) => (
          <SanctionRow key={`${sanction.kind} ${sanction.id}`} client={client} sanction={sanction} />
        ))}
      </ul>
    </section>
  );
}

function SanctionRow({ client, sanction }: { client: AdminClient; sanction: Sanction }): JSX.Element {
  const { kind, id, name, reason, until, also, freed } = sanction;
  const places = listPlaces(sanction);
  return (
    <li>
      <div>
        <Name name={name} />
        {kind === "ban" ? " is banned" : " is muted"}
        <Detail text={reason} />
        <small>{until ? `Until ${formatDate(until)}` : "Until lifted"}</small>
        <small>{`It covers their account${places.length > 0 ? `, and ${places.join(" and ")}` : " alone"}.`}</small>
        {also.map((other) => (
          <p key={other.id} class="row covered">
            <span>
              It has also landed on <Name name={other.name} />
            </span>
            <ActionButton label="Free" onClick={() => client.act({ action: "free", who: other.id, kind, of: id })} />
          </p>
        ))}
        {freed.length > 0 && (
          <small>
            Freed from it: <bdi>{freed.map((other) => other.name).join(", ")}</bdi>
          </small>
        )}
        <p class="row">
          <ActionButton
            label={kind === "ban" ? "Unban" : "Unmute"}
            onClick={() => client.act({ action: `un${kind}`, who: id })}
          />
          {places.length > 0 && (
            <ActionButton label="Free all others" onClick={() => client.act({ action: "narrow", who: id, kind })} />
          )}
        </p>
      </div>
    </li>
  );
}

function listPlaces({ browsers, address }: Sanction): string[] {
  const places: string[] = [];
  if (browsers > 0)
    places.push(`the guests of ${browsers === 1 ? "the browser" : `${browsers} browsers`} that they used`);
  if (address) places.push(`everyone at ${address}`);
  return places;
}
