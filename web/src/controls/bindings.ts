import { changeSettings, settings } from "../settings";

const MOUSE_NAMES: Record<string, string> = { Click: "Click", RightClick: "Right click" };
const ARROWS: Record<string, string> = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→" };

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
  return MOUSE_NAMES[key] ?? ARROWS[key] ?? key.replace(/^(Key|Digit)|Left$/, "");
}
