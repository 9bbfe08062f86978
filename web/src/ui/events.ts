import { useLayoutEffect, useRef } from "preact/hooks";

/** Listens to something outside the component's own elements, for as long as the component is mounted. */
export function useEvent<Type extends keyof WindowEventMap>(
  target: EventTarget | null,
  type: Type,
  listener: (event: WindowEventMap[Type]) => void,
  { capture = false }: EventListenerOptions = {},
): void {
  const latest = useRef(listener);
  latest.current = listener;
  useLayoutEffect(() => {
    const forward = (event: Event): void => latest.current(event as WindowEventMap[Type]);
    target?.addEventListener(type, forward, { capture });
    return () => target?.removeEventListener(type, forward, { capture });
  }, [target, type, capture]);
}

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

/** Stops a click from reaching a button or a checkbox. It must be called in the capture phase. */
export function ignorePress(event: MouseEvent): void {
  if (!(event.target as Element).closest("button, [type=checkbox]")) return;
  event.preventDefault();
  event.stopPropagation();
}

/** The first click may put another button under the pointer, which the second must not press. */
export function ignoreDoubleClick(event: MouseEvent): void {
  if (event.detail >= 2) ignorePress(event);
}
