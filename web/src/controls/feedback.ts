/** What the controls tell the HUD, which reads these signals. */
import { signal } from "@preact/signals";

/** Places are in pixels. The knob's is relative to the stick's centre. */
interface Stick {
  x: number;
  y: number;
  knobX: number;
  knobY: number;
}

export const stick = signal<Stick>();
/** The key of the action that a tap on the world performs. */
export const tapAction = signal<string>();
export const hasMoved = signal(false);

/** Without a centre, the stick is hidden. */
export function showStick(centre: { x: number; y: number } | undefined, knobX: number, knobY: number): void {
  stick.value = centre && { x: centre.x, y: centre.y, knobX, knobY };
}
