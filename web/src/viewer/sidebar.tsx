import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { clamp } from "../angles";
import { type Facts, toml } from "./facts";
import { measure } from "./model";
import { AT_REST, type Playback, USUAL_HEIGHT } from "./playback";

const FACINGS = { solid: { "+Z": 0, "+X": 90, "−Z": 180, "−X": -90 }, flat: { right: 90, left: -90 } };
const [LEAST_METRES, MOST_METRES] = [0.1, 50];

interface Props {
  title: string;
  facts: Facts | undefined;
  playback: Playback | undefined;
}

/** What is known of the model, and the choices that a world would make for it. */
export function Sidebar({ title, facts, playback }: Props): JSX.Element {
  return (
    <aside>
      <h1 id="name">{title}</h1>
      <p id="summary">{facts && summarise(facts)}</p>
      <ul id="warnings">
        {facts?.warnings.map((text) => (
          <li>{`${text[0].toUpperCase()}${text.slice(1)}.`}</li>
        ))}
      </ul>
      <h2>Clips</h2>
      <fieldset id="clips" aria-label="Clips">
        {playback && <Clips playback={playback} />}
      </fieldset>
      <h2>Size and facing</h2>
      <p id="size">{playback && describeSize(playback)}</p>
      {playback && <Fit playback={playback} />}
      <p>The squares are 1 m. It should face along the arrow.</p>
      <Snippet playback={playback} />
    </aside>
  );
}

function Clips({ playback }: { playback: Playback }): JSX.Element {
  const choices = playback.facts.clips.map(({ name, seconds }, clip) => ({
    clip,
    name: name || `Clip ${clip + 1}`,
    note: `${seconds.toFixed(2)} s`,
  }));
  return (
    <>
      {[...choices, { clip: AT_REST, name: "None", note: "at rest" }].map(({ clip, name, note }) => (
        <label key={clip}>
          <input
            type="radio"
            name="clip"
            checked={clip === playback.clip.value}
            onChange={() => playback.choose(clip)}
          />
          <bdi>{name}</bdi>
          <small>{note}</small>
        </label>
      ))}
    </>
  );
}

function Fit({ playback }: { playback: Playback }): JSX.Element {
  // The field keeps what is typed into it, even while that is no height that can be used.
  const [firstHeight] = useState(() => playback.height.peek().toFixed(1));
  return (
    <div id="fit">
      <label>
        Height in metres{" "}
        <input
          id="height"
          type="number"
          min={LEAST_METRES}
          max={MOST_METRES}
          step={0.1}
          defaultValue={firstHeight}
          onInput={({ currentTarget }) => {
            playback.height.value = clamp(currentTarget.valueAsNumber || USUAL_HEIGHT, LEAST_METRES, MOST_METRES);
          }}
        />
      </label>
      <label>
        In its file it faces{" "}
        <select
          id="facing"
          value={String(playback.facing.value)}
          onInput={({ currentTarget }) => {
            playback.facing.value = Number(currentTarget.value);
          }}
        >
          {Object.entries(playback.facts.isFlat ? FACINGS.flat : FACINGS.solid).map(([label, degrees]) => (
            <option key={label} value={degrees}>
              {label}
            </option>
          ))}
        </select>
      </label>
    </div>
  );
}

function Snippet({ playback }: { playback: Playback | undefined }): JSX.Element {
  const block = useRef<HTMLPreElement>(null);
  const text = playback ? toml(playback.facts, playback.height.value, playback.facing.value, playback.clip.value) : "";
  const copy = (): void => {
    // Without a clipboard, as over plain HTTP, it is at least selected.
    if (block.current) getSelection()?.selectAllChildren(block.current);
    void navigator.clipboard?.writeText(text);
  };
  return (
    <>
      <h2>
        In world.toml{" "}
        <button id="copy" type="button" onClick={copy}>
          Copy
        </button>
      </h2>
      <pre ref={block} id="toml">
        {text}
      </pre>
    </>
  );
}

function summarise({ format, triangles, bytes }: Facts): string {
  const kilobytes = Math.ceil(bytes / 1000);
  return `${format}, ${triangles.toLocaleString("en")} triangles, ${kilobytes.toLocaleString("en")} kB as a glb`;
}

function describeSize({ facts, rig }: Playback): string {
  const [wide, tall, deep] = measure(facts, rig);
  return facts.isFlat
    ? `In its file it is ${wide} × ${tall} pixels.`
    : `In its file it is ${wide} wide, ${tall} tall and ${deep} deep.`;
}
