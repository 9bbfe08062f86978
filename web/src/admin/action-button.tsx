import type { JSX } from "preact";

interface Props {
  label: string;
  isGrave?: boolean;
  onClick: () => unknown;
}

/** A new label makes a new element, so that a press that began on one action cannot end on another. */
export function ActionButton({ label, isGrave, onClick }: Props): JSX.Element {
  return (
    <button key={label} type="button" class={isGrave ? "grave" : "quiet"} onClick={onClick}>
      {label}
    </button>
  );
}
