import type { JSX } from "preact";
import type { Records } from "./api";
import type { AdminClient } from "./client";
import { Detail, formatDate, Name } from "./text";

export function ModerationLog({ entries }: { entries: Records["deeds"] }): JSX.Element {
  return (
    <section id="deeds-card">
      <h2>Moderation log</h2>
      <ul id="deeds" data-none="Nothing yet.">
        {entries.map(([key, { by, action, target, detail, time }]) => (
          <li key={key}>
            <div>
              <Name name={by} />
              {` · ${action}${target && " "}`}
              {target && <Name name={target} />}
              <Detail text={detail} />
            </div>
            <small>{formatDate(time)}</small>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function ScriptErrors({ client }: { client: AdminClient }): JSX.Element {
  return (
    <section>
      <h2>Script errors</h2>
      <ul id="failures" data-none="None since the server started.">
        {client.live.value?.failures.map(({ map, text, count }) => (
          <li key={`${map} ${text}`}>
            <code>{text}</code>
            <small>
              <bdi>{map}</bdi>
              {`, ${count}×`}
            </small>
          </li>
        ))}
      </ul>
    </section>
  );
}
