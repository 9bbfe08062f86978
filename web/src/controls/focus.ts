const SLIDER_KEYS = /^(Arrow|Page|Home|End)/;

/** Whether a key belongs to a field or a button, and not to the game. */
export function isForElement({ target, code }: KeyboardEvent): boolean {
  if (!(target instanceof HTMLElement)) return false;
  const isPressing = target.matches("button, summary, a[href]") && (code === "Space" || code === "Enter");
  // These take only the keys that work them, so the player can walk on while one has the focus.
  if (target.matches("[type=range]")) return SLIDER_KEYS.test(code);
  if (target.matches("[type=checkbox]")) return code === "Space";
  if (target.matches("select, [type=radio]")) return SLIDER_KEYS.test(code) || code === "Space" || code === "Enter";
  return isPressing || target.isContentEditable || target.matches("input, textarea");
}
