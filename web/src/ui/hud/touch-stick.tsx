import type { JSX } from "preact";
import { stick } from "../../controls/feedback";

export function TouchStick(): JSX.Element {
  const { x = 0, y = 0, knobX = 0, knobY = 0 } = stick.value ?? {};
  return (
    <div id="stick" hidden={!stick.value} style={{ translate: `${x}px ${y}px` }}>
      <div id="stick-knob" style={{ translate: `${knobX}px ${knobY}px` }} />
    </div>
  );
}
