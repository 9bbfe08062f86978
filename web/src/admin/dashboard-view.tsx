import type { JSX } from "preact";
import { ignorePress } from "../ui/events";
import { BackupsCard } from "./backups";
import { Charts } from "./charts";
import type { Dashboard } from "./dashboard";
import { InvitationsCard } from "./invitations";
import { LiveMap } from "./live-map";
import { ModerationLog, ScriptErrors } from "./logs";
import { NodesCard } from "./nodes";
import { PlayerCard } from "./player-card";
import { ReportsCard } from "./reports";
import { RosterList } from "./roster";
import { SanctionsCard } from "./sanctions";
import { SwitchesCard, WordListCard } from "./switches";
import { VersionsCard } from "./versions";

/** The whole page, for someone who is known to be on the staff. */
export function DashboardView({ dashboard }: { dashboard: Dashboard }): JSX.Element {
  const { client, selection } = dashboard;
  const records = dashboard.records.value;
  const choose = (id: number): void => dashboard.choose(id);
  const ignoreWhileBusy = (event: MouseEvent): void => {
    if (client.isBusy) ignorePress(event);
  };
  return (
    <main id="board" aria-disabled={client.isBusy || undefined} onClickCapture={ignoreWhileBusy}>
      <nav aria-label="Sections">
        <a href="#players-card">Players</a>
        <a href="#map-card">Map</a>
        <a href="#reports-card">
          Reports<b id="reports-count">{records?.reports.length || ""}</b>
        </a>
        <a href="#invitations-card">Invitations</a>
        <a href="#deeds-card">Log</a>
      </nav>
      <SwitchesCard client={client} switches={dashboard.switches} />
      <section id="players-card">
        <RosterList roster={dashboard.roster} chosen={selection.id.value} onChoose={choose} />
        <PlayerCard client={client} selection={selection} sanctions={records?.sanctions ?? []} />
      </section>
      <LiveMap dashboard={dashboard} />
      <div id="lists">
        <ReportsCard
          client={client}
          reports={records?.reports ?? []}
          closed={dashboard.closedReports}
          onChoose={choose}
        />
        <SanctionsCard client={client} sanctions={records?.sanctions ?? []} />
        <InvitationsCard client={client} invitations={dashboard.invitations} records={records} />
        <WordListCard client={client} switches={dashboard.switches} words={records?.rules.words ?? ""} />
        <VersionsCard client={client} versions={records?.versions} />
        <BackupsCard client={client} backups={records?.backups} />
        <ModerationLog entries={records?.deeds ?? []} />
        <ScriptErrors client={client} />
      </div>
      <NodesCard client={client} />
      <Charts samples={dashboard.samples} />
    </main>
  );
}
