import { useComputed } from "@preact/signals";
import type { JSX } from "preact";
import type { Replay } from "./replay";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8];

interface Props {
  replay: Replay;
}

/** The controls of the playback. Each gives up the focus when it is done, since it would otherwise take the camera's keys. */
export function PlaybackBar({ replay }: Props): JSX.Element {
  return (
    <section id="replay" class="paper" aria-label="Replay">
      <button type="button" onClick={() => replay.toggle()}>
        {replay.isPaused.value ? "Play" : "Pause"}
      </button>
      <select
        aria-label="Speed"
        value={String(replay.speed.value)}
        onChange={({ currentTarget }) => {
          replay.speed.value = Number(currentTarget.value);
          currentTarget.blur();
        }}
      >
        {SPEEDS.map((speed) => (
          <option key={speed} value={speed}>{`${speed}×`}</option>
        ))}
      </select>
      <Timeline replay={replay} />
      <RunPicker replay={replay} />
      <PlayerPicker replay={replay} />
      <small>WASD flies, Shift is faster, a drag turns and Space pauses</small>
    </section>
  );
}

function Timeline({ replay }: Props): JSX.Element {
  const status = replay.status.value;
  const [tick, length] = [replay.position.value, status?.runs[status.run][1]];
  return (
    <>
      <input
        type="range"
        aria-label="Time"
        max={length}
        value={tick}
        onInput={({ currentTarget }) => replay.slide(currentTarget.valueAsNumber)}
        onChange={({ currentTarget }) => replay.jump(status?.run ?? 0, currentTarget.valueAsNumber)}
        onPointerUp={({ currentTarget }) => currentTarget.blur()}
      />
      <output>{status && `${formatTime(tick, status.rate)} / ${formatTime(length ?? 0, status.rate)}`}</output>
    </>
  );
}

function RunPicker({ replay }: Props): JSX.Element {
  // The status comes many times a second, and an open list must not be redrawn for each.
  const run = useComputed(() => replay.status.value?.run).value;
  const { runs = [], rate = 1 } = replay.status.peek() ?? {};
  return (
    <select
      aria-label="Map"
      onChange={({ currentTarget }) => {
        replay.jump(currentTarget.selectedIndex, 0);
        currentTarget.blur();
      }}
    >
      {runs.map(([map, ticks], index) => (
        <option selected={index === run}>{`${map} (${formatTime(ticks, rate)})`}</option>
      ))}
    </select>
  );
}

function PlayerPicker({ replay }: Props): JSX.Element {
  return (
    <select
      aria-label="Go to a player"
      onChange={({ currentTarget }) => {
        replay.visitPlayer(currentTarget.value);
        currentTarget.value = "";
        currentTarget.blur();
      }}
    >
      <option value="">Go to…</option>
      {replay.status.value?.players.map(([name]) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}

function formatTime(ticks: number, rate: number): string {
  return new Date((ticks / rate) * 1000).toISOString().slice(11, 19).replace(/^00:/, "");
}
