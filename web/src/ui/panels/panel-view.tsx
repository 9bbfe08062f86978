import type { JSX } from "preact";
import { isForElement } from "../../controls/focus";
import { moveFocus } from "../../controls/menus";
import type { UiEventOf } from "../../ui-events";
import { t } from "../../words/words";
import { useEvent } from "../events";
import type { Icons } from "./icons";
import { classes, PanelButton } from "./inputs";
import type { Panels } from "./panels";
import { Parts } from "./parts";

interface Props {
  panels: Panels;
  icons: Icons;
}

export function PanelColumn({
  panels,
  icons,
  place,
}: Props & { place: UiEventOf<"panel">["place"] }): JSX.Element | null {
  const shown = [...panels.open.value].filter(([, panel]) => panel.place === place);
  if (shown.length === 0) return null;
  return (
    <div class={`panels ${place}`}>
      {shown.map(([slot, { name, title, turn, close, items, class: own }]) => (
        <section key={slot} class={classes("paper panel", own)} data-name={name} aria-label={t(title || name)}>
          {(title || close) && (
            <header>
              <h2>
                <bdi>{t(title)}</bdi>
              </h2>
              {close && (
                <button
                  type="button"
                  class="close"
                  aria-label={t("Close")}
                  onClick={() => panels.answer(close.key, turn)}
                >
                  ×
                </button>
              )}
            </header>
          )}
          <div class="items">
            <Parts parts={items} context={{ panels, icons, turn }} />
          </div>
        </section>
      ))}
    </div>
  );
}

export function Hotbar({ panels, icons }: Props): JSX.Element | null {
  useEvent(window, "keydown", (event) => takeKey(panels, event) && event.stopImmediatePropagation(), { capture: true });
  const hotbar = panels.hotbar.value;
  if (!hotbar) return null;
  const context = { panels, icons, turn: hotbar.turn };
  return (
    <div id="hotbar" role="toolbar" aria-label={t("Hotbar")}>
      {hotbar.slots.map((part, index) =>
        part?.type === "button" ? (
          <PanelButton part={part} context={context} shortcut={String((index + 1) % 10)} />
        ) : (
          <i />
        ),
      )}
    </div>
  );
}

/** Returns whether a key was for a panel or the hotbar. They hear it before the game does. */
function takeKey(panels: Panels, event: KeyboardEvent): boolean {
  const focused = document.activeElement?.closest<HTMLElement>(".panel, #hotbar");
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || (isForElement(event) && !focused))
    return false;
  if (event.code === "Escape") return leave(panels, focused);
  const isSideways = ["ArrowLeft", "ArrowRight"].includes(event.code);
  const menu = focused ?? document.querySelector<HTMLElement>(".panels.centre");
  if (menu && event.code.startsWith("Arrow") && !(isSideways && isForElement(event))) {
    event.preventDefault();
    moveFocus(menu.closest(".panels") ?? menu, event.code.slice("Arrow".length));
    return true;
  }
  const [digit, hotbar] = [/^Digit(\d)$/.exec(event.code)?.[1], panels.hotbar.value];
  const slot = digit && !isForElement(event) ? hotbar?.slots[(Number(digit) + 9) % 10] : undefined;
  if (!hotbar || slot?.type !== "button") return false;
  if (slot.key !== undefined && (slot.repeats || !event.repeat)) panels.answer(slot.key, hotbar.turn);
  return true;
}

/** Takes the focus out of a field or a panel at a side, or else closes the newest panel that can be closed. */
function leave(panels: Panels, focused: HTMLElement | null | undefined): boolean {
  if (document.querySelector(".popover:not([hidden])")) return false;
  if (focused && (!focused.closest(".centre") || document.activeElement?.matches("input:not([type=range])"))) {
    (document.activeElement as HTMLElement).blur();
    return true;
  }
  const panel = [...panels.open.value.values()].reverse().find((it) => it.close);
  if (panel?.close) panels.answer(panel.close.key, panel.turn);
  return panel !== undefined;
}
