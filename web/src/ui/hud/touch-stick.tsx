import { signal } from "@preact/signals";
import type { JSX } from "preact";

/** Places are in pixels. The knob's is relative to the stick's centre. */
interface Stick {
  x: number;
  y: number;
  knobX: number;
  knobY: number;
}

const stick = signal<Stick>();

/** Without a centre, the stick is hidden. */
export function showStick(centre: { x: number; y: number } | undefined, knobX: number, knobY: number): void {
  stick.value = centre && { x: centre.x, y: centre.y, knobX, knobY };
}

export function TouchStick(): JSX.Element {
  const { x = 0, y = 0, knobX = 0, knobY = 0 } = stick.value ?? {};
  return (
    <div id="stick" hidden={!stick.value} style={{ translate: `${x}px ${y}px` }}>
      <div id="stick-knob" style={{ translate: `${knobX}px ${knobY}px` }} />
    </div>
  );
}
