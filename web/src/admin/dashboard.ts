import { signal } from "@preact/signals";
import { RequestError } from "../ui/account/request";
import type { Live, Records, Sample } from "./api";
import { CHART_SPAN_MS } from "./charts";
import type { AdminClient } from "./client";
import { showTrouble } from "./feedback";
import { Invitations } from "./invitations";
import { ClosedReports } from "./reports";
import { Roster } from "./roster";
import { Selection } from "./selection";
import { Switches } from "./switches";

const LIVE_MS = 400;
const RECORDS_MS = 2000;
/** A refresh that takes long is repeated less often, so that a huge roster is not read all the time. */
const REST_PER_WORK = 10;

/** Keeps all that the page shows to staff up to date, by polling the server. */
export class Dashboard {
  readonly isReady = signal(false);
  readonly records = signal<Records>();
  readonly samples = signal<Sample[]>([]);
  /** The number of the instance that the map shows. It is null until the server has chosen one. */
  readonly instance = signal<number | null>(null);
  readonly selection: Selection;
  readonly roster: Roster;
  readonly closedReports: ClosedReports;
  readonly invitations: Invitations;
  readonly switches: Switches;

  constructor(readonly client: AdminClient) {
    this.selection = new Selection(client);
    this.roster = new Roster(client);
    this.closedReports = new ClosedReports(client);
    this.invitations = new Invitations(client);
    this.switches = new Switches(client);
    client.onChange = () => Promise.all([this.refreshRecords(), this.roster.refresh()]);
  }

  async start(): Promise<void> {
    await this.attempt(() => this.refreshLive());
    void this.poll(() => this.refreshLive(), LIVE_MS);
    void this.poll(() => this.refreshRecords(), RECORDS_MS);
    void this.poll(() => this.roster.refresh(), RECORDS_MS, REST_PER_WORK);
  }

  choose(id: number): void {
    void this.attempt(() => this.selection.choose(id));
  }

  private async refreshLive(): Promise<void> {
    const [asked, since] = [this.instance.value, this.samples.value.at(-1)?.time ?? 0];
    const live = await this.client.ask<Live>(`live?since=${since}${asked === null ? "" : `&instance=${asked}`}`);
    this.client.live.value = live;
    this.isReady.value = true;
    // An answer to an older request must not undo a choice that has been made since.
    if (this.instance.value === asked) this.instance.value = live.instance;
    const { trouble, unsavedRows } = live.saving;
    showTrouble(trouble ? `Saving fails: ${trouble}. ${unsavedRows} rows are waiting, and play goes on.` : "");
    const newest = live.samples.at(-1);
    if (newest)
      this.samples.value = [...this.samples.value, ...live.samples].filter(
        (it) => it.time > newest.time - CHART_SPAN_MS,
      );
  }

  private async refreshRecords(): Promise<void> {
    const records = await this.client.ask<Records>("records");
    this.records.value = records;
    this.switches.show(records.rules);
    await Promise.all([this.closedReports.refresh(), this.invitations.refresh(), this.selection.refresh()]);
  }

  private async poll(refresh: () => Promise<void>, pause: number, restPerWork = 0): Promise<void> {
    for (;;) {
      const began = performance.now();
      if (!document.hidden) await this.attempt(refresh);
      await new Promise((resolve) => setTimeout(resolve, Math.max(pause, (performance.now() - began) * restPerWork)));
    }
  }

  private async attempt(work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
    } catch (error) {
      // Nothing that staff have seen stays in the page of someone who is no longer one of them.
      if (error instanceof RequestError && error.status === 403 && this.isReady.value) {
        this.isReady.value = false;
        location.reload();
      } else showTrouble((error as Error).message);
    }
  }
}
