import type { JSX } from "preact";
import type { Playback } from "./playback";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4];

interface Props {
  /** Undefined until the model has loaded. */
  playback: Playback | undefined;
}

/** The bar under the model, which plays its clip. */
export function Transport({ playback }: Props): JSX.Element {
  return (
    <div id="transport">
      <button id="play" type="button" onClick={() => playback?.toggle()}>
        {playback?.isPlaying.value === false ? "Play" : "Pause"}
      </button>
      <Scrubber playback={playback} />
      <select
        id="speed"
        aria-label="Speed"
        value={String(playback?.speed.value ?? 1)}
        onInput={({ currentTarget }) => {
          if (playback) playback.speed.value = Number(currentTarget.value);
        }}
      >
        {SPEEDS.map((speed) => (
          <option key={speed} value={speed}>{`${speed}×`}</option>
        ))}
      </select>
      <label>
        <input
          id="skeleton"
          type="checkbox"
          checked={playback?.hasSkeleton.value}
          onInput={({ currentTarget }) => {
            if (playback) playback.hasSkeleton.value = currentTarget.checked;
          }}
        />{" "}
        Skeleton
      </label>
    </div>
  );
}

/** The scrubber is a component of its own, because it alone is drawn again in every frame. */
function Scrubber({ playback }: Props): JSX.Element {
  const seconds = playback?.seconds.value ?? 0;
  const rate = playback?.facts.clips[playback.clip.value]?.frameRate;
  return (
    <>
      <input
        id="scrubber"
        type="range"
        min={0}
        max={playback?.length}
        step="any"
        value={seconds}
        aria-label="Time"
        onInput={({ currentTarget }) => playback?.seek(currentTarget.valueAsNumber)}
      />
      <output id="time">
        {playback && `${seconds.toFixed(2)} s${rate ? `, frame ${Math.floor(seconds * rate + 1e-3)}` : ""}`}
      </output>
    </>
  );
}
