const OPEN = "#curtain.failed, #dialogue:not([hidden]), #invitation:not([hidden]), .popover:not([hidden])";
const PANELS = ".panels.centre, .panels:focus-within, #hotbar:focus-within";
const FIELDS = "button:not(.close), summary, select, input[type=range], input[type=checkbox], .panel input";
const DIRECTIONS: Record<string, [number, number]> = { Up: [0, -1], Down: [0, 1], Left: [-1, 0], Right: [1, 0] };
/** A gap to the side counts this much more than one straight ahead. */
const SIDEWAYS_COST = 4;
const SCROLL_PIXELS = 80;

/** Passes a gamepad's button to an open dialogue or menu. Returns whether one is open, and so takes the buttons. */
export function steerMenu(button: string): boolean {
  const other = document.querySelector(OPEN);
  const menu = other ?? document.querySelector(PANELS);
  if (!menu || button === "") return menu !== null;
  const fields = fieldsOf(menu);
  const at = fields.indexOf(document.activeElement as HTMLElement);
  const [field, step] = [fields[Math.max(at, 0)], Number(button === "Right") - Number(button === "Left")];
  if (step !== 0 && field && (other || at >= 0) && adjust(field, step)) return true;
  if (!other && button in DIRECTIONS) moveFocus(menu, button);
  else if (button === "Up" || button === "Down")
    focus(fields.at((at < 0 ? 0 : at + DIRECTIONS[button][1]) % fields.length));
  else if (button === "B" || button === "Menu") dispatchEvent(new KeyboardEvent("keydown", { code: "Escape" }));
  else if (button === "A" || button === "X") {
    // A button that was not seen to have the focus may cost something.
    if (other || at >= 0) field?.click();
    else focus(field);
    if (menu.id === "hotbar") field?.blur();
  }
  return true;
}

/** Gives the focus to the marked or first control in what matches a selector. Returns whether there is one. */
export function enterMenu(selector: string): boolean {
  const fields = [...document.querySelectorAll(selector)].flatMap(fieldsOf);
  focus(fields.find((field) => field.ariaPressed === "true") ?? fields[0]);
  return fields.length > 0;
}

/** Moves the focus to the nearest control in a direction. Where there is none, it scrolls to any text that way. */
export function moveFocus(menu: Element, direction: string): void {
  const [fields, [right, down]] = [fieldsOf(menu), DIRECTIONS[direction]];
  const from = fields.find((field) => field === document.activeElement)?.getBoundingClientRect();
  const costOf = (to: DOMRect): number => {
    if (!from) return 0;
    const gapX = Math.max(to.left - from.right, from.left - to.right);
    const gapY = Math.max(to.top - from.bottom, from.top - to.bottom);
    const [ahead, aside] = right === 0 ? [gapY, gapX] : [gapX, gapY];
    const isThatWay = ahead > -2 && (to.x - from.x) * right + (to.y - from.y) * down > 0;
    return isThatWay ? ahead + Math.max(aside + 1, 0) * SIDEWAYS_COST : Number.POSITIVE_INFINITY;
  };
  const costs = fields.map((field) => costOf(field.getBoundingClientRect()));
  const least = Math.min(...costs);
  if (Number.isFinite(least)) focus(fields[costs.indexOf(least)]);
  else for (const items of menu.querySelectorAll(".items")) items.scrollBy(0, down * SCROLL_PIXELS);
}

function fieldsOf(menu: Element): HTMLElement[] {
  return [...menu.querySelectorAll<HTMLElement>(FIELDS)].filter((it) => it.checkVisibility?.() ?? true);
}

function focus(field: HTMLElement | undefined): void {
  field?.focus({ focusVisible: true } as FocusOptions);
}

/** Returns whether it is a field that has steps. */
function adjust(field: HTMLElement, step: number): boolean {
  if (field instanceof HTMLSelectElement)
    field.selectedIndex = (field.selectedIndex + step + field.length) % field.length;
  else if (field instanceof HTMLInputElement && field.type === "range") field.stepUp(step);
  else return false;
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
  return true;
}
