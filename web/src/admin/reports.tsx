import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { ActionButton } from "./action-button";
import type { ClosedReport, Keyed, Report } from "./api";
import type { AdminClient } from "./client";
import { Detail, formatDate, Name } from "./text";

const TIME_FORMAT = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });

/** The closed reports, which are fetched only while their list is open. */
export class ClosedReports {
  readonly list = signal<Keyed<ClosedReport>>([]);
  private isOpen = false;

  constructor(private readonly client: AdminClient) {}

  setOpen(isOpen: boolean): void {
    this.isOpen = isOpen;
    // After a failure, the next refresh tries again.
    this.refresh().catch(() => {});
  }

  async refresh(): Promise<void> {
    if (this.isOpen) this.list.value = await this.client.ask("closed-reports");
  }
}

interface Props {
  client: AdminClient;
  reports: Keyed<Report>;
  closed: ClosedReports;
  onChoose: (id: number) => void;
}

export function ReportsCard({ client, reports, closed, onChoose }: Props): JSX.Element {
  return (
    <section id="reports-card">
      <h2>Reports</h2>
      <ul id="reports" data-none="None are open.">
        {reports.map(([key, report]) => (
          <li key={key}>
            <div>
              <ReportText report={report} />
              <p class="row">
                <ActionButton label="Select" onClick={() => onChoose(report.account)} />
                <ActionButton label="Close" onClick={() => client.act({ action: "resolve", report: key })} />
              </p>
            </div>
          </li>
        ))}
      </ul>
      <details id="closed-reports-box" onToggle={({ currentTarget }) => closed.setOpen(currentTarget.open)}>
        <summary>Closed reports</summary>
        <ul id="closed-reports" data-none="None.">
          {closed.list.value.map(([key, { report, by, time }]) => (
            <li key={key}>
              <div>
                <ReportText report={report} />
                <small>
                  Closed by <bdi>{by}</bdi>
                  {`, ${formatDate(time)}`}
                </small>
              </div>
            </li>
          ))}
        </ul>
      </details>
    </section>
  );
}

function ReportText({ report: { by, name, reason, time, quotes, lines } }: { report: Report }): JSX.Element {
  const hasEvidence = lines.length + quotes.length > 0;
  return (
    <>
      <Name name={by} /> reports <Name name={name} />
      <Detail text={reason} />
      <small>{`${formatDate(time)}${hasEvidence ? "" : ". No messages were found to quote."}`}</small>
      {hasEvidence && (
        <div class="quotes">
          <div>
            {lines.map((line) => (
              <blockquote>
                <bdi>{line}</bdi>
              </blockquote>
            ))}
            {quotes.map(({ time, channel, text }) => (
              <blockquote>
                <time>{`${TIME_FORMAT.format(time * 1000)}, ${channel} `}</time>
                <bdi>{text}</bdi>
              </blockquote>
            ))}
          </div>
        </div>
      )}
    </>
  );
}
