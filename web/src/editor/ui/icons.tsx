import type { JSX } from "preact";

/** Each is a path to be stroked in a square of 20. */
const PATHS = {
  move: "M10 2v16M2 10h16M7.5 4.5 10 2l2.5 2.5M7.5 15.5 10 18l2.5-2.5M4.5 7.5 2 10l2.5 2.5M15.5 7.5 18 10l-2.5 2.5",
  turn: "M16.5 10a6.5 6.5 0 1 1-2-4.7M16 2v4h-4",
  scale: "M3 9h8v8H3zM11 9l6-6M12.5 3H17v4.5",
  box: "M10 2.5 17 6v8l-7 3.5L3 14V6zM3 6l7 3.5L17 6M10 9.5v8",
  draw: "M3 17l1-4 9.5-9.5 3 3L7 16zM11.5 5.5l3 3",
  terrain: "M2 16l5.5-10 3.5 6 2.5-3.5L18 16z",
  undo: "M7 4 3 8l4 4M3 8h9a4.5 4.5 0 0 1 0 9H9",
  redo: "M13 4l4 4-4 4M17 8H8a4.5 4.5 0 0 0 0 9h3",
  play: "M6 3.5v13L16.5 10z",
  stop: "M5 5h10v10H5z",
  light: "M7.5 14.5h5M8.5 17h3M7.5 14.5c0-2.5-2.5-3.5-2.5-6.5a5 5 0 0 1 10 0c0 3-2.5 4-2.5 6.5",
  magnet: "M4 3h4v7a2 2 0 0 0 4 0V3h4v7a6 6 0 0 1-12 0zM4 6.5h4M12 6.5h4",
  keys: "M2 5h16v10H2zM5 8h.01M8.3 8h.01M11.7 8h.01M15 8h.01M6.5 12h7",
  lock: "M5 9h10v8H5zM7 9V6a3 3 0 0 1 6 0v3",
  close: "M5 5l10 10M15 5 5 15",
  plus: "M10 4v12M4 10h12",
  link: "M8.5 11.5l3-3M9 6l1.5-1.5a3.5 3.5 0 0 1 5 5L14 11M11 14l-1.5 1.5a3.5 3.5 0 0 1-5-5L6 9",
  sound: "M3 8v4h3l4 4V4L6 8zM13 7a4 4 0 0 1 0 6M15 4.5a7.5 7.5 0 0 1 0 11",
  script: "M7 6l-4 4 4 4M13 6l4 4-4 4",
  person: "M10 9a3 3 0 1 0 0-6 3 3 0 0 0 0 6zM4 17a6 6 0 0 1 12 0z",
  prefab: "M3 3h6v6H3zM11 3h6v6h-6zM3 11h6v6H3zM11 11h6v6h-6z",
  sign: "M3 3h14v9H3zM10 12v6M6 6.5h8M6 9h5",
  area: "M10 16c4.4 0 8-1.8 8-4s-3.6-4-8-4-8 1.8-8 4 3.6 4 8 4zM10 12V3l4 1.5L10 6",
  portal: "M5 17V8a5 5 0 0 1 10 0v9M3 17h14M8 17V9a2 2 0 0 1 4 0v8",
  platform: "M3 13h14v3H3zM6 7h8M8 4.5 5.5 7 8 9.5M12 4.5 14.5 7 12 9.5",
  plant: "M10 18v-5M4 13l6-11 6 11z",
};

export type IconName = keyof typeof PATHS;

export const LIST_ICONS: Record<string, IconName> = {
  ...{
    start: "play",
    prop: "box",
    box: "box",
    prefab: "prefab",
    platform: "platform",
    ledge: "platform",
    light: "light",
    sign: "sign",
  },
  ...{
    spawn: "person",
    area: "area",
    portal: "portal",
    ambience: "sound",
    scatter: "plant",
    location: "area",
    layer: "terrain",
  },
};

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 20 20" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface ButtonProps {
  icon: IconName;
  label: string;
  /** It follows the label in the tooltip. */
  more?: string;
  showsLabel?: boolean;
  isOn?: boolean;
  disabled?: boolean;
  onClick(): void;
}

export function IconButton({ icon, label, more, showsLabel, isOn, disabled, onClick }: ButtonProps): JSX.Element {
  return (
    <button
      type="button"
      class="flat"
      aria-label={label}
      title={more ? `${label} (${more})` : label}
      aria-pressed={isOn}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon name={icon} />
      {showsLabel && <span>{label}</span>}
    </button>
  );
}
