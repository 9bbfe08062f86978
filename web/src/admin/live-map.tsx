import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useEvent } from "../ui/events";
import type { Running } from "./api";
import type { Dashboard } from "./dashboard";
import { MapViewport } from "./map-viewport";

const HINT = "Drag to move, and press a player to choose them. +X is to the right, and +Z is down.";

/** One instance from above, with its players. */
export function LiveMap({ dashboard }: { dashboard: Dashboard }): JSX.Element {
  const { client, selection } = dashboard;
  const canvas = useRef<HTMLCanvasElement>(null);
  const [viewport] = useState(() => new MapViewport(client, canvas));
  const [live, chosen, teleporting] = [client.live.value, selection.id.value, selection.teleporting.value];
  const instance = live?.instances.find(({ number }) => number === live.instance);
  useLayoutEffect(() => viewport.show(instance, live?.sightings ?? [], chosen), [viewport, instance, live, chosen]);
  useLayoutEffect(() => {
    if (teleporting) canvas.current?.scrollIntoView({ block: "nearest" });
  }, [teleporting]);
  useEvent(window, "keydown", ({ code }) => {
    if (code === "Escape") selection.teleporting.value = undefined;
  });
  const press = ({ offsetX, offsetY }: MouseEvent): void => {
    if (viewport.hasBeenDragged) return;
    const { at, player } = viewport.pick(offsetX, offsetY);
    if (teleporting && instance) void client.act({ action: "teleport", who: teleporting.id, map: instance.map, at });
    else if (player !== undefined) dashboard.choose(player);
    selection.teleporting.value = undefined;
  };
  const zoom = (event: WheelEvent): void => {
    event.preventDefault();
    viewport.zoom(Math.exp(-event.deltaY / 500));
  };
  return (
    <section id="map-card">
      <div class="row">
        <h2>Map</h2>
        <InstancePicker dashboard={dashboard} instances={live?.instances ?? []} />
        <button id="zoom-out" class="quiet" type="button" aria-label="Zoom out" onClick={() => viewport.zoom(1 / 2)}>
          −
        </button>
        <button id="zoom-in" class="quiet" type="button" aria-label="Zoom in" onClick={() => viewport.zoom(2)}>
          +
        </button>
        <button id="fit" class="quiet" type="button" onClick={() => viewport.followEveryone()}>
          Fit everyone
        </button>
      </div>
      <canvas
        ref={canvas}
        id="map"
        class={teleporting ? "aiming" : undefined}
        aria-label="The map from above, with its players"
        onPointerDown={(event) => viewport.startDrag(event)}
        onPointerMove={(event) => viewport.drag(event)}
        onClick={press}
        onWheel={zoom}
      />
      <small id="map-hint">
        {teleporting ? `Press where ${teleporting.name} should go, in any map of the list. Escape calls it off.` : HINT}
      </small>
    </section>
  );
}

function InstancePicker({ dashboard, instances }: { dashboard: Dashboard; instances: Running[] }): JSX.Element {
  // The list is frozen while it has the focus, since a change would close it while someone is choosing.
  const [frozen, setFrozen] = useState<Running[]>();
  return (
    <select
      id="instance"
      aria-label="Map"
      value={frozen ? undefined : String(dashboard.instance.value)}
      onFocus={() => setFrozen(instances)}
      onBlur={() => setFrozen(undefined)}
      onChange={({ currentTarget }) => {
        dashboard.instance.value = Number(currentTarget.value);
        currentTarget.blur();
      }}
    >
      {(frozen ?? instances).map(({ number, map, players }) => (
        <option key={number} value={String(number)}>{`${map} (${players})`}</option>
      ))}
    </select>
  );
}
