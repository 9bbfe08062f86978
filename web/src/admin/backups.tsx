import type { JSX } from "preact";
import { saveFile } from "../ui/files";
import type { Backups } from "./api";
import type { AdminClient } from "./client";

export function BackupsCard({ client, backups }: { client: AdminClient; backups?: Backups | null }): JSX.Element {
  const download = async (): Promise<{ answer: string }> => {
    saveFile(await client.download("backup"), `holm-${new Date().toISOString().slice(0, 10)}.db`);
    return { answer: "The backup has been downloaded. It holds every player's data, so keep it safe." };
  };
  return (
    <section id="backups-card" hidden={!backups || !client.isOwner.value}>
      <h2>Backups</h2>
      <p id="backups">{backups && describe(backups)}</p>
      <button id="backup" type="button" onClick={() => client.run(download)}>
        Download a backup
      </button>
    </section>
  );
}

function describe({ kept, count, newest, trouble }: Backups): string {
  if (trouble) return `Today's backup has failed: ${trouble}.`;
  if (kept === 0) return "The server makes no daily backups.";
  return `The server makes one each day that it runs, and keeps the last ${kept}. It has ${count}${newest ? `, and the newest is ${newest}` : ""}.`;
}
