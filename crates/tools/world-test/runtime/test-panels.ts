/** Reads panels as a player would, and finds the control that a test names. */
import type * as api from "holm/test";
import { choice, options } from "../../../core/script/runtime/checks";
import type { Icon, PanelPart, UiEvent } from "../../../core/script/runtime/ui-events";
import { catalogue } from "./bridge";

export type ShownPanel = Extract<UiEvent, { type: "panel" }>;
type Part<Type> = Extract<PanelPart, { type: Type }>;

/** A part, with the words of the rows and the labels of the tabs that it is in. */
interface Located {
  part: PanelPart;
  around: string[];
}

export function readPanel({ title, items }: ShownPanel): api.TestPanel {
  const parts = flatten(items).map((it) => it.part);
  const values = parts.flatMap((part) => ("value" in part ? [[part.label, part.value]] : []));
  return {
    title,
    text: parts.flatMap(wordsOf).join("\n"),
    buttons: parts.filter((part) => part.type === "button").map(readButton),
    values: Object.fromEntries(values),
  };
}

export function readButton({ label, icon, count, detail, key, isSelected }: Part<"button">): api.TestButton {
  return { label, icon: icon && nameOf(icon), count, detail, isDisabled: key === undefined, isSelected: !!isSelected };
}

/** A button without a label goes by its icon. */
export function findControl<Type extends "button" | "field" | "slider">(
  panels: ShownPanel[],
  type: Type,
  name: string,
  where: api.Whereabouts | undefined,
): { part: Part<Type>; turn: number } {
  const { panel: only, beside } = options(where, "panel", "beside");
  if (panels.length === 0) throw new Error("this player has no panel open");
  const names = panels.map((it) => it.name);
  const searched = only === undefined ? panels : [panels[choice(only, "open panel", names)]];
  const all = searched.flatMap(({ items, turn }) =>
    flatten(items).flatMap(({ part, around }) =>
      part.type === type ? [{ part: part as Part<Type>, around, turn }] : [],
    ),
  );
  const labelOf = (part: PanelPart): string => wordsOf(part)[0] ?? "";
  choice(name, type, [...new Set(all.map((it) => labelOf(it.part)))]);
  const found = all.filter(
    (it) => labelOf(it.part) === name && (beside === undefined || it.around.some((words) => words.includes(beside))),
  );
  if (found.length === 0) throw new Error(`no ${type} called ${name} is in a row or a tab with ${beside}`);
  const isSameThing = found.every((it) => String(it.around) === String(found[0].around));
  if (!isSameThing)
    throw new Error(`${found.length} ${type}s are called ${name}: say which with \`beside\` or \`panel\``);
  return found[0];
}

function flatten(parts: PanelPart[], around: string[] = []): Located[] {
  return parts.flatMap((part) => {
    if (part.type === "tabs") return part.tabs.flatMap((tab) => flatten(tab.items, [...around, tab.label]));
    if (!("items" in part)) return [{ part, around }];
    const words = part.type === "row" ? flatten(part.items).flatMap((it) => wordsOf(it.part)) : [];
    return flatten(part.items, [...around, ...words]);
  });
}

function wordsOf(part: PanelPart): string[] {
  if (part.type === "text") return [part.text];
  if (part.type !== "button" && part.type !== "icon") return "label" in part ? [part.label] : [];
  const words = [part.label || (part.icon && nameOf(part.icon)), part.type === "button" ? part.detail : "", part.count];
  return words.filter((it) => it !== undefined && it !== "").map(String);
}

function nameOf(icon: Icon): string {
  if ("item" in icon) return catalogue.items[icon.item];
  if ("kind" in icon) return catalogue.kinds[icon.kind].id;
  return "picture" in icon ? icon.picture : icon.text;
}
