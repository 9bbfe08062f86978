/** Checks the parts of a panel, and turns them into what a page is sent and the handlers that stay here. */
import type * as api from "holm";
import { callback, choice, flag, number, optional, options, refuse, text } from "./checks";
import { catalogue, KIND_NAMES } from "./native";
import { colour } from "./places";
import type { Icon, PanelPart } from "./ui-events";

const MOST_PARTS = 2000;
const MOST_DEPTH = 12;
const MOST_LABEL_CHARS = 200;
const ICON_NAMES = [...catalogue.pictures, ...catalogue.items, ...KIND_NAMES];
const EMOJI = /^[^\p{L}]{1,16}$/u;
const STYLES = ["heading", "quiet"] as const;
const TYPES = ["button", "field", "slider", "bar", "row", "list", "grid", "tabs", "text", "icon"] as const;

/** What the page sent with a press. */
export interface Answer {
  numbers: number[];
  text: string;
}

export interface Control {
  /** Whether it acts however soon after its last press. */
  repeats: boolean;
  /** An answer that the page could not have given is ignored. */
  hear(answer: Answer): unknown;
}

let lastKey = 0;

export function newKey(): number {
  return ++lastKey;
}

/** One drawing of a panel. A control keeps its key from the last drawing for as long as it means the same to the player. */
export class Drawing {
  readonly controls = new Map<number, Control>();
  readonly keys = new Map<string, number>();
  #count = 0;

  constructor(private readonly earlier: ReadonlyMap<string, number>) {}

  /** `context` is what else tells a button from others of its label: the texts of its row, or the label of its tab. */
  parts(given: unknown, what: string, context = "", depth = 0): PanelPart[] {
    if (!Array.isArray(given)) refuse(what, "a list of parts", given);
    if (depth > MOST_DEPTH) throw new RangeError(`a panel's parts nest ${MOST_DEPTH} deep at most`);
    const parts: PanelPart[] = [];
    for (const part of given) {
      if (part !== false && part !== undefined && part !== null) parts.push(this.#part(part, context, depth));
    }
    return parts;
  }

  add(meaning: string, control: Control): number {
    let name = meaning;
    for (let copy = 2; this.keys.has(name); copy++) name = `${meaning}\0${copy}`;
    const key = this.earlier.get(name) ?? newKey();
    this.keys.set(name, key);
    this.controls.set(key, control);
    return key;
  }

  #part(given: unknown, context: string, depth: number): PanelPart {
    if (++this.#count > MOST_PARTS) throw new RangeError(`a panel has ${MOST_PARTS} parts at most`);
    if (typeof given !== "object") return { type: "text", text: text(given, "a part of a panel") };
    const { class: named, ...part } = given as Record<string, never>;
    const type = TYPES.find((it) => it in part);
    if (!type) refuse("a part of a panel", `a text, or an object with one of \`${TYPES.join("`, `")}\``, given);
    const drawn = this.#partOf(type, part as never, context, depth);
    return named === undefined ? drawn : { ...drawn, class: label(named, "`class`") };
  }

  #partOf(type: (typeof TYPES)[number], part: never, context: string, depth: number): PanelPart {
    switch (type) {
      case "button":
        return this.#button(part, context);
      case "field":
        return this.#field(part);
      case "slider":
        return this.#slider(part);
      case "bar":
        return bar(part);
      case "text":
        return paragraph(part);
      case "icon":
        return picture(part);
      case "tabs": {
        const { tabs } = options<api.Tabs>(part, "tabs");
        if (typeof tabs !== "object" || Array.isArray(tabs)) refuse("`tabs`", "lists of parts by their labels", tabs);
        const page = ([name, items]: [string, unknown]): { label: string; items: PanelPart[] } => ({
          label: label(name, "a tab's label"),
          items: this.parts(items, `the tab ${name}`, `${context}\0${name}`, depth + 1),
        });
        return { type, tabs: Object.entries(tabs).map(page) };
      }
      default: {
        const group = options<Record<string, unknown>>(part, type, ...(type === "grid" ? ["columns"] : []));
        const items = this.parts(
          group[type],
          `\`${type}\``,
          type === "row" ? context + wordsOf(group.row) : context,
          depth + 1,
        );
        return { type, items, columns: optional(group.columns, (it) => Math.round(number(it, "`columns`", 1, 32))) };
      }
    }
  }

  #button(given: api.Button, context: string): PanelPart {
    const it = options(
      given,
      "button",
      "icon",
      "count",
      "detail",
      "isDisabled",
      "isSelected",
      "repeats",
      "id",
      "onPress",
    );
    const shown = {
      label: label(it.button, "a button's label"),
      icon: optional(it.icon, iconOf),
      detail: optional(it.detail, (detail) => label(detail, "`detail`")),
    };
    const meaning = optional(it.id, (id) => `id ${label(id, "`id`")}`) ?? `button ${JSON.stringify(shown)}${context}`;
    const [onPress, repeats] = [handler(it.onPress, "onPress"), flag(it.repeats ?? false, "`repeats`")];
    return {
      type: "button",
      key: it.isDisabled ? undefined : this.add(meaning, { repeats, hear: () => onPress() }),
      ...shown,
      count: optional(it.count, (count) => number(count, "`count`")),
      isSelected: it.isSelected ? true : undefined,
      repeats: repeats || undefined,
    };
  }

  #field(given: api.Field): PanelPart {
    const it = options(given, "field", "value", "placeholder", "maxLength", "onChange", "onSubmit");
    const [name, maxLength] = [label(it.field, "a field's label"), number(it.maxLength ?? 100, "`maxLength`", 1, 300)];
    const [onChange, onSubmit] = [optional(it.onChange, callback), optional(it.onSubmit, callback)];
    if (!onChange && !onSubmit) throw new Error(`the field ${name} needs an \`onChange\` or an \`onSubmit\``);
    const listen = (what: string, listener: ((typed: string) => unknown) | undefined): { key: number } | undefined => {
      const hear = ({ text: typed }: Answer): unknown => typed.length <= maxLength && listener?.(typed);
      return listener && { key: this.add(`${what} ${name}`, { repeats: what === "change", hear }) };
    };
    return {
      type: "field",
      label: name,
      value: text(it.value ?? "", "`value`"),
      placeholder: label(it.placeholder ?? "", "`placeholder`"),
      maxLength,
      change: listen("change", onChange),
      submit: listen("submit", onSubmit),
    };
  }

  #slider(given: api.Slider): PanelPart {
    const it = options(given, "slider", "value", "min", "max", "step", "onChange");
    const [name, min] = [label(it.slider, "a slider's label"), number(it.min ?? 0, "`min`")];
    const [max, step] = [number(it.max, "`max`", min), number(it.step ?? 1, "`step`", 1e-6)];
    const onChange = handler(it.onChange, "onChange");
    const hear = ({ numbers: [value] }: Answer): unknown => {
      const stepped = Number((min + Math.round((value - min) / step) * step).toPrecision(15));
      return Number.isFinite(value) && stepped >= min && stepped <= max && onChange(stepped);
    };
    const key = this.add(`slider ${name}`, { repeats: true, hear });
    return { type: "slider", key, label: name, value: number(it.value ?? min, "`value`"), min, max, step };
  }
}

function label(value: unknown, what: string): string {
  return text(value, what, MOST_LABEL_CHARS);
}

function handler<F>(value: F | undefined, name: string): F {
  return typeof value === "function" ? value : refuse(`\`${name}\``, "a function", value);
}

function iconOf(name: unknown): Icon {
  if (typeof name === "string" && EMOJI.test(name) && !ICON_NAMES.includes(name))
    return { text: label(name, "an icon") };
  const index = choice(name, "picture, item or kind", ICON_NAMES);
  const item = index - catalogue.pictures.length;
  if (item < 0) return { picture: ICON_NAMES[index] };
  return item < catalogue.items.length ? { item } : { kind: item - catalogue.items.length };
}

/** The texts and icons in a row that are not those of its controls. */
function wordsOf(parts: unknown, depth = 0): string {
  if (!Array.isArray(parts) || depth > MOST_DEPTH) return "";
  const wordsOfOne = (part: Record<string, unknown> | undefined): string => {
    if (typeof part !== "object" || part === null) return String(part);
    return "button" in part ? "" : `${part.text}${part.icon}${part.label}${wordsOf(part.list ?? part.row, depth + 1)}`;
  };
  return parts.map(wordsOfOne).join("\0");
}

function paragraph(given: api.Text): PanelPart {
  const it = options(given, "text", "style", "colour");
  const style = optional(it.style, (name) => STYLES[choice(name, "style", STYLES)]);
  return { type: "text", text: text(it.text, "a text"), style, colour: optional(it.colour, colour) };
}

function picture(given: api.Picture): PanelPart {
  const it = options(given, "icon", "label", "count");
  const count = optional(it.count, (value) => number(value, "`count`"));
  return { type: "icon", icon: iconOf(it.icon), label: optional(it.label, (value) => label(value, "a label")), count };
}

function bar(given: api.Bar): PanelPart {
  const it = options(given, "bar", "value", "max", "colour");
  const [value, max] = [number(it.value, "a bar's value"), number(it.max ?? 1, "`max`", 1e-9)];
  return { type: "bar", label: label(it.bar, "a bar's label"), value, max, colour: optional(it.colour, colour) };
}
