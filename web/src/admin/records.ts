import { element, isolated, make } from "../hud/element";
import type { Act, Records } from "./api";

const filled = new Map<string, string>();

/** Leaves a list alone while its rows are the same, so that a selection or a press in it survives a refresh. */
export function fill<Row>(id: string, rows: Row[], build: (row: Row) => Node): void {
  const json = JSON.stringify(rows);
  if (filled.get(id) !== json) element(id).replaceChildren(...rows.map(build));
  filled.set(id, json);
}

export function button(label: string, onclick: () => unknown, className = "quiet"): HTMLElement {
  return make("button", { type: "button", className, onclick }, label);
}

export function showRecords(records: Records, act: Act, choose: (person: { id: number; name: string }) => void): void {
  const row = (words: (Node | string)[], ...rest: Node[]): Node => make("li", {}, make("div", {}, ...words), ...rest);
  const name = (text: string): Node => make("b", {}, isolated(text || "A newcomer"));
  const aside = (text: string): Node | string => text && make("span", {}, ": ", isolated(text));

  fill("reports", records.reports, ([report, it]) => {
    const lines = it.lines.map((line) => make("blockquote", {}, isolated(line)));
    const words = [
      name(it.by),
      " reports ",
      name(it.name),
      aside(it.reason),
      make("small", {}, when(it.time)),
      ...lines,
    ];
    return row(
      words,
      button("Select", () => choose({ id: it.account, name: it.name })),
      button("Close", () => act({ action: "resolve", report })),
    );
  });
  fill("sanctions", records.sanctions, ([key, it]) => {
    const isBan = key.startsWith("ban");
    const terms = (it.until ? `until ${when(it.until)}` : "until lifted") + (it.address ? `, with ${it.address}` : "");
    const lift = button(isBan ? "Unban" : "Unmute", () => act({ action: isBan ? "unban" : "unmute", who: it.account }));
    return row([name(it.name), isBan ? " is banned" : " is muted", aside(it.reason), make("small", {}, terms)], lift);
  });
  fill("invitations", records.invitations, ([invitation, it]) =>
    row(
      [`For ${it.uses_left} more`, make("small", {}, `until ${when(it.expires)}`)],
      button("Revoke", () => act({ action: "revoke", invitation })),
    ),
  );
  fill("deeds", records.deeds, ([, it]) =>
    row(
      [name(it.by), ` · ${it.action}${it.target && " "}`, it.target && name(it.target), aside(it.detail)],
      make("small", {}, when(it.time)),
    ),
  );
}

function when(seconds: number): string {
  return new Date(seconds * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
