import { onSubmit } from "../account/form";
import { Identity } from "../account/identity";
import { Refusal, request } from "../account/request";
import { element, isolated, make } from "../hud/element";
import type { Act, Live, Records } from "./api";
import { Charts } from "./charts";
import { LiveMap } from "./live-map";
import { showNodes } from "./nodes";
import { People } from "./people";
import { fill, showRecords } from "./records";

const LIVE_MS = 400;
const RECORDS_MS = 2000;

const identity = new Identity();
const instances = element<HTMLSelectElement>("instance");
const finder = element<HTMLInputElement>("find");
const charts = new Charts();
let isLocked = false;

const act: Act = async (order) => {
  const note = element("answer");
  try {
    const { answer, isSaved } = await request<{ answer: string; isSaved: boolean }>("admin/act", order);
    note.textContent =
      (order.action === "invite" ? "Copy the link now: it is not shown again." : answer) +
      (isSaved ? "" : " It is not saved yet.");
    await refreshRecords();
    return answer;
  } catch (error) {
    note.textContent = (error as Error).message;
    return undefined;
  } finally {
    note.animate({ opacity: [1, 1, 0], offset: [0, 0.9] }, 6000);
  }
};
const map = new LiveMap((id, name) => people.choose({ id, name }));
const people = new People(act, map);

async function refreshLive(): Promise<void> {
  const live = await request<Live>(`admin/live?instance=${instances.value}&since=${charts.newest}`);
  const { me, saving } = live;
  element("board").hidden = false;
  element("me").replaceChildren(isolated(me.name || "You"), `, ${me.role}`);
  element("trouble").textContent =
    saving.trouble && `Saving fails: ${saving.trouble}. ${saving.unsavedRows} rows are waiting, and play goes on.`;
  element("access").textContent = live.needsInvitation
    ? "Newcomers need one of these links."
    : "This world is open, so nobody needs one.";
  // Rebuilding the list would close it under the hand of whoever is choosing.
  if (document.activeElement !== instances) {
    fill("instance", live.instances, (it) => make("option", { value: String(it.number) }, `${it.map} (${it.players})`));
    instances.value = String(live.instance);
  }
  fill("failures", live.failures, (it) =>
    make("li", {}, make("code", {}, it.text), make("small", {}, isolated(it.map), `, ${it.count}×`)),
  );
  showNodes(live.nodes);
  people.me = me;
  charts.add(live.samples);
  map.show(
    live.instances.find((it) => it.number === live.instance),
    live.sightings,
  );
}

async function refreshRecords(): Promise<void> {
  const filter = finder.value;
  const records = await request<Records>(`admin/records?find=${encodeURIComponent(filter)}`);
  if (filter === finder.value) people.show(records);
  showRecords(records, act, (person) => people.choose(person));
}

async function keepUp(refresh: () => Promise<void>, pause: number): Promise<void> {
  while (!isLocked) {
    try {
      if (!document.hidden) await refresh();
    } catch (error) {
      if (error instanceof Refusal && error.status === 403) lock();
      else element("trouble").textContent = (error as Error).message;
    }
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

function lock(): void {
  isLocked = true;
  [element("board").hidden, element("locked").hidden] = [true, false];
  element("me").replaceChildren();
}

onSubmit(element("locked"), element("locked-note"), async ({ name, password }) => {
  if ((await identity.signIn(name, password)).role === "player") throw new Error("That player is not on the staff.");
  location.reload();
  return "";
});
onSubmit(element("announce"), make("p"), async ({ text }) => {
  if (!(await act({ action: "announce", text }))) throw new Error("It was refused, so the text stays in its box.");
  return "";
});
onSubmit(element("invite"), make("p"), async ({ uses, days }) => {
  const end = await act({ action: "invite", uses: Number(uses), days: Number(days) });
  if (end)
    Object.assign(element<HTMLInputElement>("invitation"), {
      value: new URL(`./${end}`, location.href).href,
      hidden: false,
    }).select();
  return "";
});
instances.onchange = () => instances.blur();
finder.oninput = () => refreshRecords().catch(() => {});

// Asking about this browser's player renews the cookie, if they are on the staff.
await identity.describe().catch(() => {});
void keepUp(refreshLive, LIVE_MS);
void keepUp(refreshRecords, RECORDS_MS);
