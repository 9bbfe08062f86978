import { changeSettings, settings } from "../settings";

const NAMES: Record<string, string> = {
  ...{ RightClick: "Right click", MiddleClick: "Middle click", PageUp: "Page Up", PageDown: "Page Down" },
  ...{ ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→" },
  ...{ Backquote: "`", Minus: "-", Equal: "=", BracketLeft: "[", BracketRight: "]", Backslash: "\\" },
  ...{ Semicolon: ";", Quote: "'", Comma: ",", Period: ".", Slash: "/" },
};

/** These do the same as another key, and are no commands of their own unless the world has actions on them. */
const SECOND_KEYS = ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "ShiftRight"];
let secondKeys = SECOND_KEYS;

export function useActionKeys(codes: string[]): void {
  secondKeys = SECOND_KEYS.filter((code) => !codes.includes(code));
}

function keyFor(command: string): string {
  return settings.keys[command] ?? command;
}

/** Returns the command on a key, or an empty string if the key's command has been moved away. */
export function commandOf(key: string): string {
  const moved = Object.keys(settings.keys).filter((command) => !secondKeys.includes(command));
  return moved.find((command) => settings.keys[command] === key) ?? (moved.includes(key) ? "" : key);
}

/**
 * Moves a command to a key. If one of the `listed` commands was on that key, it gets this command's old key, so that none is left
 * without one.
 */
export function bind(command: string, key: string, listed: string[]): void {
  const displaced = commandOf(key);
  const keys = {
    ...settings.keys,
    ...(listed.includes(displaced) && { [displaced]: keyFor(command) }),
    [command]: key,
  };
  const isKept = ([usual, now]: [string, string]): boolean => usual !== now && (listed.includes(usual) || now !== key);
  changeSettings({ keys: Object.fromEntries(Object.entries(keys).filter(isKept)) });
}

export function keyName(command: string): string {
  const key = keyFor(command);
  return NAMES[key] ?? key.replace(/^(Key|Digit)|Left$/, "").replace("Numpad", "Num ");
}
