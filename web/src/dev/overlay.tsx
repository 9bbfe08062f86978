import type { JSX } from "preact";
import { isForElement } from "../controls/focus";
import { useEvent } from "../ui/events";
import type { Dev } from "./dev";

export const LAYERS = ["Colliders", "Areas", "Paths"] as const;
const LATENCIES_MS = [0, 50, 100, 200, 400];

export function OverlayButton({ dev }: { dev: Dev }): JSX.Element {
  useEvent(window, "keydown", (event) => {
    if (event.code === "Backquote" && !isForElement(event)) dev.toggle();
  });
  return (
    <button id="dev-button" type="button" title="The ` key" onClick={() => dev.toggle()}>
      Overlay
    </button>
  );
}

/** Each control gives up the focus after a change, since it would otherwise take the game's keys. */
export function Overlay({ dev }: { dev: Dev }): JSX.Element {
  return (
    <section id="dev-overlay" hidden={!dev.isOpen.value}>
      <pre>{dev.readout}</pre>
      {LAYERS.map((name) => (
        <label key={name} class={name}>
          <input
            type="checkbox"
            checked={dev.layers.value[name]}
            onChange={({ currentTarget }) => {
              dev.layers.value = { ...dev.layers.value, [name]: currentTarget.checked };
              currentTarget.blur();
            }}
          />
          {name}
        </label>
      ))}
      <label>
        Added latency
        <select
          onChange={({ currentTarget }) => {
            dev.addLatency(Number(currentTarget.value));
            currentTarget.blur();
          }}
        >
          {LATENCIES_MS.map((ms) => (
            <option key={ms} value={ms}>
              {ms ? `+${ms} ms` : "none"}
            </option>
          ))}
        </select>
      </label>
    </section>
  );
}
