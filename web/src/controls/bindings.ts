import { changeSettings, settings } from "../settings";

const NAMES: Record<string, string> = {
  ...{ RightClick: "Right click", MiddleClick: "Middle click", PageUp: "Page Up", PageDown: "Page Down" },
  ...{ ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→" },
  ...{ Backquote: "`", Minus: "-", Equal: "=", BracketLeft: "[", BracketRight: "]", Backslash: "\\" },
  ...{ Semicolon: ";", Quote: "'", Comma: ",", Period: ".", Slash: "/" },
};

function keyFor(command: string): string {
  return settings.keys[command] ?? command;
}

/** Returns the command on a key, or an empty string if the key's command has been moved away. */
export function commandOf(key: string): string {
  return (
    Object.keys(settings.keys).find((command) => settings.keys[command] === key) ?? (key in settings.keys ? "" : key)
  );
}

/** Moves a command to a key. Any command that was on that key gets this command's old key, so that none is left without one. */
export function bind(command: string, key: string): void {
  const displaced = commandOf(key);
  const keys = { ...settings.keys, ...(displaced ? { [displaced]: keyFor(command) } : {}), [command]: key };
  changeSettings({ keys: Object.fromEntries(Object.entries(keys).filter(([usual, now]) => usual !== now)) });
}

export function keyName(command: string): string {
  const key = keyFor(command);
  return NAMES[key] ?? key.replace(/^(Key|Digit)|Left$/, "").replace("Numpad", "Num ");
}
