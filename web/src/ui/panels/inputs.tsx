/** The parts of a panel that the player can answer. */
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { PanelPart } from "../../ui-events";
import { t } from "../../words/words";
import { format } from "../hud/readouts";
import { type Icons, IconView } from "./icons";
import type { Panels } from "./panels";

export interface Context {
  panels: Panels;
  icons: Icons;
  turn: number;
}

export interface Props<Type> {
  part: Extract<PanelPart, { type: Type }>;
  context: Context;
}

export function classes(...names: (string | false | undefined)[]): string {
  return names.filter(Boolean).join(" ");
}

export function PanelButton({ part, context, shortcut }: Props<"button"> & { shortcut?: string }): JSX.Element {
  const { key, label, icon, count, detail } = part;
  // A button may change its meaning between a press and its release.
  const keyAtPress = useRef(key);
  const onClick = (event: MouseEvent): void => {
    const hasChanged = event.detail > 0 && keyAtPress.current !== key;
    const isSecond = context.panels.isSecondClick(event) && !part.repeats;
    if (key !== undefined && !hasChanged && !isSecond) context.panels.answer(key, context.turn);
  };
  return (
    <button
      type="button"
      class={classes("button", icon && "pictured", part.class)}
      // Unlike `disabled`, this lets it keep the focus.
      aria-disabled={key === undefined}
      aria-pressed={part.isSelected}
      aria-label={label || !icon ? undefined : t(context.icons.nameOf(icon))}
      title={shortcut && t(label)}
      onPointerDown={() => Object.assign(keyAtPress, { current: key })}
      onKeyDown={(event) => event.repeat && event.key === "Enter" && !part.repeats && event.preventDefault()}
      onClick={onClick}
    >
      {shortcut && <kbd>{shortcut}</kbd>}
      {icon && <IconView icons={context.icons} icon={icon} />}
      {label && <bdi class="label">{t(label)}</bdi>}
      {detail && <bdi class="detail">{t(detail)}</bdi>}
      {count !== undefined && <b class="count">{format(count)}</b>}
    </button>
  );
}

export function PanelField({ part, context: { panels, turn } }: Props<"field">): JSX.Element {
  const [text, setText] = useState(part.value);
  const reported = useRef(part.value);
  useLayoutEffect(() => {
    // The server's echo of what was typed must not undo what has been typed since.
    if (part.value !== reported.current) setText(part.value);
    reported.current = part.value;
  }, [part.value, part.label]);
  const report = (): void => {
    if (!part.change || text === reported.current) return;
    reported.current = text;
    panels.answer(part.change.key, turn, text);
  };
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    report();
    if (part.submit) panels.answer(part.submit.key, turn, text);
    (event.currentTarget as HTMLElement).querySelector("input")?.select();
  };
  return (
    <form class={classes("field", part.class)} onSubmit={onSubmit}>
      <label>
        <bdi>{t(part.label)}</bdi>
        <input
          value={text}
          placeholder={t(part.placeholder)}
          maxLength={part.maxLength}
          autocomplete="off"
          enterkeyhint={part.submit ? "go" : "done"}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
          onBlur={report}
        />
      </label>
      {part.submit && <button type="submit">{t("OK")}</button>}
    </form>
  );
}

export function PanelSlider({ part, context: { panels, turn } }: Props<"slider">): JSX.Element {
  const [value, setValue] = useState(part.value);
  useLayoutEffect(() => setValue(part.value), [part.value, part.label]);
  return (
    <label class={classes("slider", part.class)}>
      <bdi>{t(part.label)}</bdi>
      <output>{format(value)}</output>
      <input
        type="range"
        min={part.min}
        max={part.max}
        step={part.step}
        value={value}
        onInput={({ currentTarget }) => setValue(currentTarget.valueAsNumber)}
        onChange={({ currentTarget }) => panels.answer(part.key, turn, currentTarget.valueAsNumber)}
        // While it has the focus, it takes the keys that walk.
        onPointerUp={({ currentTarget }) => currentTarget.blur()}
      />
    </label>
  );
}
