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
