/** The keys. The list that is shown on the screen is made from the same table. */
import type { Editor } from "./editor";
import { DrawingBoxes } from "./tools/drawing";
import { Placing } from "./tools/placing";

interface Shortcut {
  /** Each is a key's code, after any of `Ctrl+` and `Shift+`. The first is the one that is shown. */
  keys: string[];
  label: string;
  run(editor: Editor, code: string): void;
}

const NUDGES: Record<string, [number, number, number]> = {
  ...{
    ArrowLeft: [-1, 0, 0],
    ArrowRight: [1, 0, 0],
    ArrowUp: [0, 0, 1],
    ArrowDown: [0, 0, -1],
    PageUp: [0, 1, 0],
    PageDown: [0, -1, 0],
  },
};

export const SHORTCUTS: Shortcut[] = [
  { keys: ["KeyP"], label: "Play from here, and come back", run: (it) => it.play.toggle() },
  { keys: ["Digit1", "KeyG"], label: "Select and move", run: (it) => it.useMode("translate") },
  { keys: ["Digit2"], label: "Turn", run: (it) => it.useMode("rotate") },
  { keys: ["Digit3"], label: "Scale, and resize a box", run: (it) => it.useMode("scale") },
  { keys: ["KeyB"], label: "Draw a box", run: (it) => it.useTool(new DrawingBoxes(it)) },
  { keys: ["KeyT"], label: "Terrain brushes", run: (it) => it.useTool(it.brushes) },
  {
    keys: ["KeyR", "Ctrl+KeyR"],
    label: "Turn by a quarter",
    run: ({ tool, commands }) => (tool.value instanceof Placing ? tool.value.turn() : commands.turn()),
  },
  {
    keys: Object.keys(NUDGES),
    label: "Nudge by the grid, as do all arrows, Page Up and Page Down",
    run: (it, code) => it.commands.nudge(...NUDGES[code]),
  },
  { keys: ["KeyF", "NumpadDecimal"], label: "Look at the selection", run: (it) => it.focus() },
  {
    keys: ["Digit7", "Numpad7"],
    label: "View from the top",
    run: (it) => it.viewport.camera.orbitTo(Math.PI, -Math.PI / 2),
  },
  { keys: ["Digit8", "Numpad1"], label: "View from the front", run: (it) => it.viewport.camera.orbitTo(0, 0) },
  { keys: ["Digit9", "Numpad3"], label: "View from the side", run: (it) => it.viewport.camera.orbitTo(Math.PI / 2, 0) },
  { keys: ["Ctrl+KeyZ"], label: "Undo", run: (it) => it.project.step("undo") },
  { keys: ["Ctrl+Shift+KeyZ", "Ctrl+KeyY"], label: "Redo", run: (it) => it.project.step("redo") },
  { keys: ["Ctrl+KeyD"], label: "Duplicate", run: (it) => it.commands.duplicate() },
  { keys: ["Ctrl+KeyC"], label: "Copy", run: (it) => it.commands.copy() },
  { keys: ["Ctrl+KeyX"], label: "Cut", run: ({ commands }) => [commands.copy(), commands.remove("Cut")] },
  { keys: ["Ctrl+KeyV"], label: "Paste, in any map", run: (it) => it.commands.paste() },
  { keys: ["Ctrl+KeyA"], label: "Select all", run: ({ selection }) => selection.set(selection.doc.things.keys()) },
  { keys: ["Ctrl+KeyG"], label: "Group", run: (it) => it.commands.group() },
  {
    keys: ["Ctrl+KeyU", "Ctrl+Shift+KeyG"],
    label: "Ungroup",
    run: (it) => it.commands.setKey("Ungroup", "group", null),
  },
  { keys: ["KeyL"], label: "Lock or unlock", run: (it) => it.commands.toggleLock() },
  { keys: ["Delete", "Backspace", "KeyX"], label: "Delete", run: (it) => it.commands.remove() },
  {
    keys: ["BracketLeft"],
    label: "Smaller brush",
    run: ({ brushes: { radius } }) => Object.assign(radius, { value: Math.max(radius.value / 1.25, 0.5) }),
  },
  {
    keys: ["BracketRight"],
    label: "Larger brush",
    run: ({ brushes: { radius } }) => Object.assign(radius, { value: Math.min(radius.value * 1.25, 100) }),
  },
  { keys: ["Escape"], label: "Stop, or select nothing", run: (it) => it.escape() },
  {
    keys: ["Shift+Slash", "F1"],
    label: "Show or hide this list",
    run: ({ showsKeys }) => Object.assign(showsKeys, { value: !showsKeys.value }),
  },
];

export const MOUSE: [string, string][] = [
  ["W A S D", "Fly, with Q and E for down and up. Shift is faster"],
  ["Right drag", "Look round"],
  ["Middle drag", "Orbit, or pan with Shift"],
  ["Wheel", "Zoom to the pointer"],
];

export function keyName(key: string): string {
  const names: Record<string, string> = {
    "Shift+Slash": "?",
    BracketLeft: "[",
    BracketRight: "]",
    ArrowLeft: "←",
    Escape: "Esc",
  };
  return names[key] ?? key.replace(/Key|Digit/, "").replace("Ctrl", /Mac/.test(navigator.platform) ? "⌘" : "Ctrl");
}

export function isTyping({ target }: Event): boolean {
  return (
    (target as Element).closest?.(
      "input:not([type=checkbox], [type=range]), textarea, select, [contenteditable], dialog",
    ) != null
  );
}

export function handleKey(editor: Editor, event: KeyboardEvent): void {
  if (isTyping(event) || event.altKey || (editor.play.isOn.value && event.code !== "KeyP")) return;
  const hasCtrl = event.ctrlKey || event.metaKey;
  // Ctrl+Z and the like follow the letter on the key, whatever the layout.
  const code = hasCtrl && /^[a-z]$/i.test(event.key) ? `Key${event.key.toUpperCase()}` : event.code;
  const name = `${hasCtrl ? "Ctrl+" : ""}${event.shiftKey ? "Shift+" : ""}${code}`;
  const shortcut = SHORTCUTS.find(({ keys }) => keys.includes(name));
  if (shortcut || name === "Ctrl+KeyS" || (!hasCtrl && editor.viewport.camera.press(event, true)))
    event.preventDefault();
  if (shortcut && (!editor.isDragging || code === "Escape")) shortcut.run(editor, code);
}
