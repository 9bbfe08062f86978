import type { JSX } from "preact";
import { keyName } from "../../controls/bindings";
import { isForElement } from "../../controls/focus";
import type { Placer } from "../../placer";
import { t } from "../../words/words";
import { useEvent } from "../events";
import type { Buttons } from "./buttons";

/** The buttons for something that is being placed. A gamepad presses them by their `data-pad`. */
export function PlacingBar({ placer, buttons }: { placer: Placer; buttons: Buttons }): JSX.Element | null {
  const placing = placer.placing.value;
  const onKey = (event: KeyboardEvent): void => {
    if (!placing || isForElement(event) || event.ctrlKey || event.metaKey) return;
    if (event.code === "Escape") placer.cancel();
    else if (event.code === "KeyR" && placing.turn > 0) placer.turn(event.shiftKey ? -1 : 1);
    else return;
    event.stopImmediatePropagation();
  };
  useEvent(window, "keydown", onKey, { capture: true });
  if (!placing) return null;
  const button = (label: string, key: string, pad: string, onClick: () => void, own?: string): JSX.Element => (
    <button type="button" class={own} data-pad={pad} onClick={onClick}>
      <kbd>{t(buttons.hasPad.value ? pad : key)}</kbd>
      {t(label)}
    </button>
  );
  return (
    <div id="placing">
      {placing.turn > 0 && button("Turn", "R", "Y", () => placer.turn(1))}
      {button("Place", keyName("Click"), "X", () => placer.confirm(), placer.fits.value ? "fits" : undefined)}
      {button("Cancel", "Esc", "B", () => placer.cancel())}
    </div>
  );
}
