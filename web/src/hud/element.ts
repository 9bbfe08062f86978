import { t } from "../words/words";
/** An element of `index.html`. */
export function element<T extends HTMLElement = HTMLElement>(id: string): T {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}.`);
  return found as T;
}

/** Children that are strings go in as text, never as markup. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Text that cannot reorder the line round it, whatever its script. */
export function isolated(text: string): HTMLElement {
  return make("bdi", {}, text);
}

/** Isolated text that the interface or the world wrote, in the player's language. Never for what players write. */
export function words(text: string): HTMLElement {
  return isolated(t(text));
}

/** Whether a key belongs to a field or a button, and not to the game. */
export function isForElement({ target, code }: KeyboardEvent): boolean {
  if (!(target instanceof HTMLElement)) return false;
  const isPressing = target.matches("button, summary, a[href]") && (code === "Space" || code === "Enter");
  return isPressing || target.isContentEditable || target.matches("input, textarea, select");
}

/** Resolves to whether the field's text has been copied. */
export async function copyText(field: HTMLInputElement): Promise<boolean> {
  field.select();
  // Over plain http, as on a LAN, there is only the old way.
  const copying = navigator.clipboard?.writeText(field.value).then(() => true) ?? document.execCommand("copy");
  return Promise.resolve(copying).catch(() => false);
}
