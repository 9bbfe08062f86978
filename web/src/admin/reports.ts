import { element, isolated, make } from "../hud/element";
import type { ClosedReport, Keyed, Records, Report } from "./api";
import type { AdminClient } from "./client";
import { aside, button, fill, name, row, when } from "./widgets";

/** The open reports, and the closed ones while their list is open. */
export class Reports {
  private readonly closed = element<HTMLDetailsElement>("closed-reports-box");

  constructor(
    private readonly client: AdminClient,
    private readonly choose: (id: number) => void,
  ) {
    this.closed.ontoggle = () => this.showClosed().catch(() => {});
  }

  show({ reports }: Records): Promise<void> {
    element("reports-count").textContent = reports.length > 0 ? String(reports.length) : "";
    fill("reports", reports, ([key, report]) => {
      const buttons = make(
        "p",
        { className: "row" },
        button("Select", () => this.choose(report.account)),
        button("Close", () => this.client.act({ action: "resolve", report: key })),
      );
      return row([...describe(report), buttons]);
    });
    return this.showClosed();
  }

  private async showClosed(): Promise<void> {
    if (!this.closed.open) return;
    fill("closed-reports", await this.client.ask<Keyed<ClosedReport>>("closed-reports"), ([, { report, by, time }]) =>
      row([...describe(report), make("small", {}, "Closed by ", isolated(by), `, ${when(time)}`)]),
    );
  }
}

function describe({ by, name: reported, reason, time, quotes, lines }: Report): (Node | string)[] {
  const quoted = [
    ...lines.map((line) => make("blockquote", {}, isolated(line))),
    ...quotes.map(({ time, channel, text }) => {
      const moment = new Date(time * 1000).toLocaleTimeString(undefined, { timeStyle: "medium" });
      return make("blockquote", {}, make("time", {}, `${moment}, ${channel} `), isolated(text));
    }),
  ];
  const evidence = quoted.length > 0 ? make("div", { className: "quotes" }, make("div", {}, ...quoted)) : "";
  const about = `${when(time)}${quoted.length > 0 ? "" : ". No messages were found to quote."}`;
  return [name(by), " reports ", name(reported), aside(reason), make("small", {}, about), evidence];
}
