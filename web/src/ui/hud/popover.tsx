import { signal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { viewCanvas } from "../../page";
import { ignoreDoubleClick, useEvent } from "../events";

/** Only one popover is open at a time. */
const current = signal<{ popover: Popover; takesFocus: boolean }>();

/** The state of a panel under a button at the top right. */
export class Popover {
  constructor(
    readonly id: string,
    private readonly onOpen?: () => void,
  ) {}

  get isOpen(): boolean {
    return current.value?.popover === this;
  }

  open(takesFocus = false): void {
    current.value = { popover: this, takesFocus };
    document.exitPointerLock?.();
    this.onOpen?.();
  }

  close(): void {
    if (this.isOpen) current.value = undefined;
  }
}

interface ButtonProps {
  state: Popover;
  class?: string;
  title?: string;
  hidden?: boolean;
  "aria-label"?: string;
  children: ComponentChildren;
}

export function PopoverButton({ state, ...attributes }: ButtonProps): JSX.Element {
  const toggle = ({ detail }: MouseEvent): void => {
    if (state.isOpen) state.close();
    // When a key opens the popover, it takes the focus, so that Tab and a screen reader go on inside it.
    else state.open(detail === 0);
  };
  return (
    <button
      id={`${state.id}-button`}
      type="button"
      aria-controls={state.id}
      aria-expanded={state.isOpen}
      onClick={toggle}
      {...attributes}
    />
  );
}

interface PanelProps {
  state: Popover;
  label: string;
  ignoresDoubleClicks?: boolean;
  children: ComponentChildren;
}

export function PopoverPanel({ state, label, ignoresDoubleClicks, children }: PanelProps): JSX.Element {
  const panel = useRef<HTMLElement>(null);
  const { isOpen } = state;
  useEvent(window, "keydown", ({ code }) => {
    if (code === "Escape") state.close();
  });
  useEvent(viewCanvas, "pointerdown", () => state.close());
  useLayoutEffect(() => {
    const focused = document.activeElement as HTMLElement | null;
    if (isOpen && current.value?.takesFocus) panel.current?.focus();
    // A hidden field that kept the focus would take the game's keys.
    else if (!isOpen && panel.current?.contains(focused)) focused?.blur();
  }, [isOpen]);
  return (
    <section
      ref={panel}
      id={state.id}
      class="paper popover"
      aria-label={label}
      tabIndex={-1}
      hidden={!isOpen}
      onClickCapture={ignoresDoubleClicks ? ignoreDoubleClick : undefined}
    >
      {children}
    </section>
  );
}
