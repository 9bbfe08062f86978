import { ignoreDoubleClicks } from "../account/form";
import { Refusal } from "../account/request";
import { element, isolated, make } from "../hud/element";
import type { Live, Records } from "./api";
import { Charts } from "./charts";
import { AdminClient } from "./client";
import { Invitations } from "./invitations";
import { LiveMap } from "./live-map";
import { showNodes } from "./nodes";
import { PlayerCard } from "./player-card";
import { Reports } from "./reports";
import { Roster } from "./roster";
import { showSanctions } from "./sanctions";
import { findStaff } from "./sign-in";
import { Switches } from "./switches";
import { aside, fill, name, row, when } from "./widgets";

const LIVE_MS = 400;
const RECORDS_MS = 2000;
/** A refresh that takes long is repeated less often, so that a huge roster is not read all the time. */
const REST_PER_WORK = 10;

/** The whole page, for someone who is known to be on the staff. */
class Board {
  private readonly instances = element<HTMLSelectElement>("instance");
  private readonly charts = new Charts();
  private readonly map: LiveMap;
  private readonly card: PlayerCard;
  private readonly roster: Roster;
  private readonly reports: Reports;
  private readonly invitations: Invitations;
  private readonly switches: Switches;

  constructor(private readonly client: AdminClient) {
    const choose = (id: number): void => this.choose(id);
    this.map = new LiveMap(client, choose);
    this.card = new PlayerCard(client, this.map, () => this.roster.mark(undefined));
    this.roster = new Roster(client, choose);
    this.reports = new Reports(client, choose);
    this.invitations = new Invitations(client);
    this.switches = new Switches(client);
    client.onChange = () => Promise.all([this.refreshRecords(), this.roster.refresh()]);
    this.instances.onchange = () => this.instances.blur();
  }

  async start(): Promise<void> {
    await attempt(() => this.refreshLive());
    void keepUp(() => this.refreshLive(), LIVE_MS);
    void keepUp(() => this.refreshRecords(), RECORDS_MS);
    void keepUp(() => this.roster.refresh(), RECORDS_MS, REST_PER_WORK);
  }

  private choose(id: number): void {
    this.roster.mark(id);
    void attempt(() => this.card.choose(id));
  }

  private async refreshLive(): Promise<void> {
    const { client, instances, charts } = this;
    const instance = instances.value ? `&instance=${instances.value}` : "";
    const live = await client.ask<Live>(`live?since=${charts.newest}${instance}`);
    const { me, saving } = live;
    client.live = live;
    element("board").hidden = false;
    element("me").replaceChildren(isolated(me.name || "You"), `, ${me.role}`);
    element("trouble").textContent =
      saving.trouble && `Saving fails: ${saving.trouble}. ${saving.unsavedRows} rows are waiting, and play goes on.`;
    // Rebuilding the list would close it under the hand of whoever is choosing.
    if (document.activeElement !== instances) {
      fill("instance", live.instances, (it) =>
        make("option", { value: String(it.number) }, `${it.map} (${it.players})`),
      );
      instances.value = String(live.instance);
    }
    fill("failures", live.failures, (it) =>
      make("li", {}, make("code", {}, it.text), make("small", {}, isolated(it.map), `, ${it.count}×`)),
    );
    showNodes(live.nodes);
    charts.add(live.samples);
    this.map.show(
      live.instances.find((it) => it.number === live.instance),
      live.sightings,
    );
  }

  private async refreshRecords(): Promise<void> {
    const records = await this.client.ask<Records>("records");
    showSanctions(records.sanctions, this.client);
    this.switches.show(records);
    fill("deeds", records.deeds, ([, it]) =>
      row(
        [name(it.by), ` · ${it.action}${it.target && " "}`, it.target && name(it.target), aside(it.detail)],
        make("small", {}, when(it.time)),
      ),
    );
    await Promise.all([this.reports.show(records), this.invitations.show(records), this.card.refresh(records)]);
  }
}

async function keepUp(refresh: () => Promise<void>, pause: number, restPerWork = 0): Promise<void> {
  for (;;) {
    const began = performance.now();
    if (!document.hidden) await attempt(refresh);
    await new Promise((resolve) => setTimeout(resolve, Math.max(pause, (performance.now() - began) * restPerWork)));
  }
}

async function attempt(work: () => Promise<unknown>): Promise<void> {
  try {
    await work();
  } catch (error) {
    // Nothing that staff have seen stays in the page of someone who is no longer one of them.
    if (error instanceof Refusal && error.status === 403 && !element("board").hidden) {
      element("board").hidden = true;
      location.reload();
    } else element("trouble").textContent = (error as Error).message;
  }
}

ignoreDoubleClicks(document.body);
await attempt(async () => {
  const token = await findStaff();
  if (token) await new Board(new AdminClient(token)).start();
});
