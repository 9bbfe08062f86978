/** The inputs for each type of value in the format. */
import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import type { Step } from "../../generated/editor";
import {
  isTable,
  type KeyFormat,
  keysOf,
  plainWords,
  type Table,
  type TableFormat,
  tableOr,
  type ValueType,
} from "../format";
import { colourOf } from "../view/figure";
import { askName } from "./dialogs";
import { IconButton } from "./icons";

/** These are shown even while they are left out. */
const USUAL_KEYS =
  "model at around yaw scale height size radius colour name text kind count intensity script sky terrain sea start kinds to texture speed prompt wander".split(
    " ",
  );
const FORM_NAMES: Record<string, string> = {
  flag: "On or off",
  table: "Settings",
  keyword: "Preset",
  name: "By name",
  number: "Number",
  file: "File",
  list: "List",
};
const MOST_ITEMS_SHOWN = 300;

export interface Binding {
  set(path: Step[], value: unknown): void;
  /** Lists what a name or a file may be. */
  choices(type: ValueType, key: string): string[];
  /** Returns the numbers of a place with or without its height. */
  convertPlace(place: number[]): number[];
}

interface FieldProps {
  /** Whether two numbers lie along the ground, as `[x, z]`. */
  isFlat?: boolean;
  binding: Binding;
  path: Step[];
  type: ValueType;
  value: unknown;
  /** What holds while it is left out, as a value and in words. */
  usual?: unknown;
  placeholder?: string;
}

export function TableFields({
  binding,
  path,
  format,
  value,
  except = [],
}: {
  binding: Binding;
  path: Step[];
  format: TableFormat;
  value: Table;
  except?: string[];
}): JSX.Element {
  const [showsAll, setShowsAll] = useState(false);
  const keys = keysOf(format).filter(({ name }) => !except.includes(name));
  const rank = ({ name }: KeyFormat): number => USUAL_KEYS.indexOf(name) + 1 || 99;
  const main = keys
    .filter((key) => keys.length < 9 || key.name in value || key.fallback.type === "required" || rank(key) < 99)
    .sort((a, b) => rank(a) - rank(b));
  const unknown = Object.keys(value).filter((name) => !keysOf(format).some((key) => key.name === name));
  const row = (key: KeyFormat): JSX.Element => {
    const { name, help, valueType, fallback } = key;
    const usual = fallback.type === "value" ? fallback.value : undefined;
    const words =
      fallback.type === "described"
        ? plainWords(fallback.words)
        : fallback.type === "value"
          ? (fallback.label ?? String(usual))
          : "required";
    return (
      <Row
        key={name}
        label={name}
        help={plainWords(help)}
        field={{
          binding,
          path: [...path, name],
          type: valueType,
          value: value[name],
          usual,
          placeholder: words,
          isFlat: help.includes("[x, z]"),
        }}
      />
    );
  };
  return (
    <>
      {unknown.map((name) => (
        <Row
          key={name}
          label={name}
          help="Holm does not know this key."
          field={{ binding, path: [...path, name], type: { type: "anything" }, value: value[name] }}
        />
      ))}
      {[...main, ...keys.filter((key) => showsAll && !main.includes(key))].map(row)}
      {main.length < keys.length && (
        <button type="button" class="more" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "Fewer settings" : `${keys.length - main.length} more settings`}
        </button>
      )}
    </>
  );
}

function Row({ label, help, field }: { label: string; help?: string; field: FieldProps }): JSX.Element {
  const [[isOpen, setOpen], { binding, path, value }] = [useState(field.path.at(-1) === "tags"), field];
  const options = field.type.type === "either" ? field.type.options : [field.type];
  const type = options.find((option) => fits(option, value ?? field.usual)) ?? options[0];
  const isNested = ["table", "named", "list"].includes(type.type);
  const choose = (index: number): void => {
    binding.set(path, startOf(options[index], binding));
    setOpen(true);
  };
  const words = label.replaceAll("_", " ");
  const count = Array.isArray(value) ? value.length : Object.keys(tableOr(value)).length;
  return (
    <div class={`row ${value === undefined ? "unset" : ""}`} title={help}>
      {isNested ? (
        <button type="button" class="label" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {words}
        </button>
      ) : (
        <span class="label">{words}</span>
      )}
      <div class="inputs">
        {options.length > 1 && (
          <select
            aria-label={`Form of ${words}`}
            value={options.indexOf(type)}
            onChange={({ currentTarget }) => choose(Number(currentTarget.value))}
          >
            {options.map((option, index) => (
              <option key={index} value={index}>
                {FORM_NAMES[option.type] ?? (options.some((it) => it.type === "list") ? "One" : "Value")}
              </option>
            ))}
          </select>
        )}
        {!isNested && <Field {...field} type={type} />}
        {isNested && options.length === 1 && value === undefined && type.type === "table" && (
          <IconButton icon="plus" label={`Add ${words}`} onClick={() => choose(0)} />
        )}
        {isNested && options.length === 1 && <small>{value === undefined ? field.placeholder : `${count} set`}</small>}
      </div>
      {value !== undefined && (
        <IconButton icon="close" label={`Remove ${words}`} onClick={() => binding.set(path, null)} />
      )}
      {help && (!isNested || isOpen) && <p class={isNested ? "" : "help"}>{help}</p>}
      {isNested && isOpen && (
        <div class="nested" title="">
          <Nested {...field} type={type} />
        </div>
      )}
    </div>
  );
}

function Nested({ binding, path, type, value }: FieldProps): JSX.Element | null {
  if (type.type === "table")
    return <TableFields binding={binding} path={path} format={type.table} value={tableOr(value)} />;
  if (type.type !== "list" && type.type !== "named") return null;
  const entries: [Step, unknown][] =
    type.type === "list" ? [...(Array.isArray(value) ? value : []).entries()] : Object.entries(tableOr(value));
  const add = async (): Promise<void> => {
    if (type.type === "list" && entries.length === 0)
      return binding.set(path, Array(Math.max(type.fewest, 1)).fill(startOf(type.of, binding, path)));
    const step =
      type.type === "list" ? entries.length : await askName("Name it", "", (name) => !(name in tableOr(value)));
    if (step !== undefined) binding.set([...path, step], startOf(type.of, binding, path));
  };
  return (
    <>
      {entries.slice(0, MOST_ITEMS_SHOWN).map(([step, item]) => (
        <Row
          key={step}
          label={typeof step === "number" ? `${step + 1}` : step}
          field={{ binding, path: [...path, step], type: type.of, value: item }}
        />
      ))}
      <button type="button" class="more" onClick={add}>
        Add
      </button>
    </>
  );
}

function Field({ binding, path, type, value, usual, placeholder, isFlat }: FieldProps): JSX.Element {
  const [id, label] = [useId(), path.map((step) => String(step).replaceAll("_", " ")).join(" ")];
  const set = (to: unknown): void => binding.set(path, to);
  switch (type.type) {
    case "flag":
      return (
        <input
          type="checkbox"
          aria-label={label}
          checked={(value ?? usual) === true}
          onChange={({ currentTarget: { checked } }) => set(checked === usual ? null : checked)}
        />
      );
    case "number":
    case "whole":
      return (
        <Typed
          label={label}
          text={String(value ?? "")}
          placeholder={placeholder}
          parse={(text) => parseNumber(text, type.bounds, type.type === "whole")}
          set={set}
        />
      );
    case "numbers":
    case "place": {
      const count = type.type === "numbers" ? type.most : 2;
      const given = value ?? (Array.isArray(usual) ? usual : undefined);
      const numbers: (number | undefined)[] = Array.isArray(given) ? given : Array(count).fill(given);
      const axes = (type.type === "place" || isFlat) && numbers.length === 2 ? "xz" : "xyz";
      const setOne = (at: number, to: unknown): void =>
        set(
          to === null
            ? null
            : numbers.map((it, other) => (other === at ? to : (it ?? (type.type === "place" ? 0 : to)))),
        );
      return (
        <>
          {numbers.map((number, at) => (
            <Typed
              key={at}
              label={`${label} ${axes[at]}`}
              text={value === undefined ? "" : String(number)}
              placeholder={String(number ?? axes[at])}
              parse={(text) => parseNumber(text, type.bounds, false)}
              set={(to) => setOne(at, to)}
            />
          ))}
          {type.type === "place" && (
            <IconButton
              icon="terrain"
              label={`Keep ${label} on the ground`}
              isOn={numbers.length === 2}
              onClick={() => set(binding.convertPlace(numbers.map((it) => it ?? 0)))}
            />
          )}
        </>
      );
    }
    case "keyword":
      return (
        <select
          aria-label={label}
          value={String(value ?? "")}
          onChange={({ currentTarget }) => set(currentTarget.value || null)}
        >
          <option value="">({placeholder})</option>
          {type.words.map((word) => (
            <option key={word}>{word}</option>
          ))}
        </select>
      );
    case "anything":
      return <Typed label={label} text={JSON.stringify(value) ?? ""} parse={parseAnything} set={set} />;
    default: {
      const choices = binding.choices(type, String(path.findLast((step) => typeof step === "string")));
      const colour = type.type === "colour" && `#${colourOf(String(value ?? usual ?? "white")).getHexString()}`;
      return (
        <>
          {colour && (
            <input
              type="color"
              aria-label={`Pick ${label}`}
              value={colour}
              onChange={({ currentTarget }) => set(currentTarget.value)}
            />
          )}
          <Typed
            label={label}
            text={String(value ?? "")}
            placeholder={placeholder}
            list={id}
            parse={(text) => text}
            set={set}
          />
          <datalist id={id}>
            {choices.map((choice) => (
              <option key={choice} value={choice} />
            ))}
          </datalist>
        </>
      );
    }
  }
}

interface TypedProps {
  label: string;
  text: string;
  placeholder?: string;
  list?: string;
  /** It throws the words of a complaint. */
  parse(text: string): unknown;
  set(value: unknown): void;
}

/** What is being typed is kept, whatever arrives from others meanwhile. It is saved by Enter or by leaving the field. */
function Typed({ label, text, placeholder, list, parse, set }: TypedProps): JSX.Element {
  const [draft, setDraft] = useState<string>();
  const save = (input: HTMLInputElement): void => {
    try {
      if (input.value !== text) set(input.value.trim() === "" ? null : parse(input.value));
      setDraft(undefined);
    } catch (error) {
      input.setCustomValidity((error as Error).message);
      input.reportValidity();
    }
  };
  return (
    <input
      aria-label={label}
      {...{ placeholder, list }}
      value={draft ?? text}
      onInput={({ currentTarget }) => [currentTarget.setCustomValidity(""), setDraft(currentTarget.value)]}
      onChange={({ currentTarget }) => save(currentTarget)}
      onKeyDown={({ key, currentTarget }) => {
        if (key === "Escape") {
          currentTarget.value = text;
          currentTarget.setCustomValidity("");
          setDraft(undefined);
        }
        if (key === "Escape" || key === "Enter") currentTarget.blur();
      }}
    />
  );
}

function parseNumber(text: string, bounds: { low: number; high: number } | null, isWhole: boolean): number {
  const number = Number(text.normalize("NFKC").replace(",", ".").replace("−", "-"));
  const range = bounds ? ` from ${bounds.low} to ${bounds.high}` : "";
  const isInRange = !bounds || (number >= bounds.low && number <= bounds.high);
  if (!Number.isFinite(number) || !isInRange || (isWhole && !Number.isInteger(number)))
    throw new Error(`Type a ${isWhole ? "whole " : ""}number${range}.`);
  return number;
}

function parseAnything(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function fits(type: ValueType, value: unknown): boolean {
  if (type.type === "anything") return !isTable(value);
  if (isTable(value)) return type.type === "table" || type.type === "named";
  if (Array.isArray(value)) return ["list", "numbers", "place"].includes(type.type);
  const types: Record<string, string[]> = {
    boolean: ["flag"],
    number: ["number", "whole", "numbers"],
    string: ["text", "file", "colour", "name", "keyword"],
  };
  return types[typeof value]?.includes(type.type) ?? false;
}

/** A first value for something that has just been added. */
function startOf(type: ValueType, binding: Binding, path: Step[] = []): unknown {
  const within = (bounds: { low: number; high: number } | null, wanted: number): number =>
    Math.min(Math.max(wanted, bounds?.low ?? wanted), bounds?.high ?? wanted);
  switch (type.type) {
    case "flag":
      return true;
    case "number":
    case "whole":
      return within(type.bounds, 1);
    case "numbers":
      return Array(type.most).fill(within(type.bounds, path.includes("size") ? 100 : 1));
    case "place":
      return [0, 0];
    case "keyword":
      return type.words[0];
    case "either":
      return startOf(type.options[0], binding, path);
    case "list":
      return [];
    case "named":
      return {};
    case "table":
      return Object.fromEntries(
        keysOf(type.table)
          .filter((key) => key.fallback.type === "required")
          .map((key) => [key.name, startOf(key.valueType, binding, [key.name])]),
      );
    default:
      return type.type === "anything" ? 0 : (binding.choices(type, String(path.at(-1)))[0] ?? "new");
  }
}
