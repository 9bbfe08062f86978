const OPEN = "#curtain.failed, #dialogue:not([hidden]), #invitation:not([hidden]), .popover:not([hidden])";
const FIELDS = "button:not(.close), summary, select, input[type=range], input[type=checkbox]";

/** Passes a gamepad's button to an open dialogue or menu. Returns whether one is open, and so takes the buttons. */
export function steerMenu(button: string): boolean {
  const menu = document.querySelector(OPEN);
  if (!menu || button === "") return menu !== null;
  const fields = [...menu.querySelectorAll<HTMLElement>(FIELDS)].filter((it) => it.checkVisibility?.() ?? true);
  const at = fields.indexOf(document.activeElement as HTMLElement);
  const [field, step] = [fields[Math.max(at, 0)], Number(button === "Right") - Number(button === "Left")];
  if (button === "Up" || button === "Down") {
    const next = at < 0 ? 0 : at + (button === "Up" ? -1 : 1);
    fields.at(next % fields.length)?.focus({ focusVisible: true } as FocusOptions);
  } else if (button === "B" || button === "Menu") dispatchEvent(new KeyboardEvent("keydown", { code: "Escape" }));
  else if (button === "A" || button === "X") field?.click();
  else if (step !== 0 && field) adjust(field, step);
  return true;
}

function adjust(field: HTMLElement, step: number): void {
  if (field instanceof HTMLSelectElement)
    field.selectedIndex = (field.selectedIndex + step + field.length) % field.length;
  else if (field instanceof HTMLInputElement && field.type === "range") field.stepUp(step);
  else return;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}
