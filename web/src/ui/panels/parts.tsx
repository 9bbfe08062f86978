import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { PanelPart } from "../../ui-events";
import { t } from "../../words/words";
import { format } from "../hud/readouts";
import { IconView } from "./icons";
import { type Context, classes, PanelButton, PanelField, PanelSlider, type Props } from "./inputs";

export function Parts({ parts, context }: { parts: PanelPart[]; context: Context }): JSX.Element {
  // They have no keys, so that a button whose label changes keeps the focus.
  return (
    <>
      {parts.map((part) => (
        <Part part={part} context={context} />
      ))}
    </>
  );
}

function Part({ part, context }: { part: PanelPart; context: Context }): JSX.Element {
  switch (part.type) {
    case "text":
      return (
        <p class={classes("text", part.style, part.class)} style={{ color: part.colour }}>
          <bdi>{t(part.text)}</bdi>
        </p>
      );
    case "icon":
      return (
        <figure class={classes("picture", part.class)} aria-label={t(part.label ?? context.icons.nameOf(part.icon))}>
          <IconView icons={context.icons} icon={part.icon} />
          {part.label && <bdi class="label">{t(part.label)}</bdi>}
          {part.count !== undefined && <b class="count">{format(part.count)}</b>}
        </figure>
      );
    case "bar":
      return (
        <label class={classes("gauge", part.class)}>
          <bdi>{t(part.label)}</bdi>
          <progress max={part.max} value={part.value} style={{ "--fill": part.colour }} />
        </label>
      );
    case "button":
      return <PanelButton part={part} context={context} />;
    case "field":
      return <PanelField part={part} context={context} />;
    case "slider":
      return <PanelSlider part={part} context={context} />;
    case "tabs":
      return <Tabs part={part} context={context} />;
    default:
      return (
        <div class={classes(part.type, part.class)} style={{ "--columns": part.columns }}>
          <Parts parts={part.items} context={context} />
        </div>
      );
  }
}

function Tabs({ part, context }: Props<"tabs">): JSX.Element {
  const [chosen, choose] = useState<string>();
  const shown = part.tabs.find(({ label }) => label === chosen) ?? part.tabs.at(0);
  return (
    <div class={classes("tabs", part.class)}>
      <div role="tablist">
        {part.tabs.map(({ label }) => (
          <button
            key={label}
            type="button"
            role="tab"
            aria-selected={label === shown?.label}
            onClick={() => choose(label)}
          >
            <bdi>{t(label)}</bdi>
          </button>
        ))}
      </div>
      <div key={shown?.label} role="tabpanel">
        <Parts parts={shown?.items ?? []} context={context} />
      </div>
    </div>
  );
}
