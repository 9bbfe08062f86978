import { copyText, element, isolated, make } from "../hud/element";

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

/** A line of a list, with its buttons after its words. */
export function row(words: (Node | string)[], ...rest: Node[]): HTMLElement {
  return make("li", {}, make("div", {}, ...words), ...rest);
}

export function name(text: string): Node {
  return make("b", {}, isolated(text || "A newcomer"));
}

export function aside(text: string): Node | string {
  return text && make("span", {}, ": ", isolated(text));
}

export function when(seconds: number): string {
  return new Date(seconds * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** Shows a new link in its field, whose button copies it. */
export function showLink(id: string, link: URL): void {
  const field = Object.assign(element<HTMLInputElement>(id), { value: link.href });
  const copy = Object.assign(field.nextElementSibling as HTMLElement, { textContent: "Copy" });
  copy.onclick = async (): Promise<void> => {
    copy.textContent = (await copyText(field)) ? "Copied" : "Copy";
  };
  field.select();
}

/** Asks before something that cannot be undone. */
export function confirm(question: string, yes: string): Promise<boolean> {
  const dialog = element<HTMLDialogElement>("question");
  [element("question-text").textContent, element("question-yes").textContent, dialog.returnValue] = [question, yes, ""];
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "yes");
  });
}
