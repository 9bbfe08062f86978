import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import type { Editor } from "../editor";
import { stemOf } from "../files";
import { isTable, tableOr, textOr } from "../format";
import { addPlants, addTexture, makeSculptable } from "../terrain-setup";
import { type Brush, SCULPTING } from "../tools/brushes";

const MOST_TEXTURES = 3;

export function TerrainPanel({ editor }: { editor: Editor }): JSX.Element {
  const { brushes, selection, files, project } = editor;
  project.revision.value;
  const [{ rest, things }, map] = [selection.doc, selection.file.value];
  const terrain = tableOr(rest.terrain);
  const textures = Array.isArray(terrain.textures) ? terrain.textures.map((it) => textOr(it)) : [];
  const plants = [...things.values()].filter(({ list, value }) => list === "scatter" && value.mask);
  const choice = (label: string, brush: Brush): JSX.Element => (
    <button
      key={JSON.stringify(brush)}
      type="button"
      aria-pressed={JSON.stringify(brush) === JSON.stringify(brushes.brush.value)}
      onClick={() => brushes.use(brush)}
    >
      {label}
    </button>
  );
  if (selection.isInPrefab || isTable(rest.side)) return <p>This has no terrain to sculpt.</p>;
  return (
    <>
      <h2>Terrain</h2>
      <Slider
        label="Size"
        value={brushes.radius}
        range={[0.5, 60]}
        words={`${(2 * brushes.radius.value).toFixed(0)} m`}
      />
      <Slider
        label="Strength"
        value={brushes.strength}
        range={[0.05, 1]}
        words={`${Math.round(brushes.strength.value * 100)}%`}
      />
      <h3>Sculpt</h3>
      {/\.png$/i.test(textOr(terrain.heightmap)) ? (
        <div class="actions">{SCULPTING.map((type) => choice(type, { type }))}</div>
      ) : (
        <>
          <p>Heights are kept in a PNG, which this map does not have yet.</p>
          <button type="button" class="primary" onClick={() => makeSculptable(editor)}>
            {isTable(rest.terrain) ? "Add a heightmap" : "Add a terrain"}
          </button>
        </>
      )}
      {isTable(rest.terrain) && (
        <>
          <h3>Paint</h3>
          <div class="actions">
            {textures.length > 0 &&
              ["Ground", ...textures.map(stemOf)].map((label, at) => choice(label, { type: "Paint", channel: at - 1 }))}
          </div>
          {textures.length < MOST_TEXTURES && (
            <Adder
              label="Add a texture…"
              files={files.list("pictures").filter((file) => file !== files.find(map, terrain.heightmap))}
              add={(file) => addTexture(editor, file)}
            />
          )}
          <h3>Plants</h3>
          <div class="actions">
            {plants.map(({ value }) =>
              choice(stemOf(textOr(value.model)), {
                type: "Plants",
                mask: files.find(map, value.mask) ?? textOr(value.mask),
              }),
            )}
          </div>
          <Adder label="Add plants…" files={files.list("models")} add={(file) => addPlants(editor, file)} />
          {plants.length > 0 && <p>To make them denser or larger, select their scatter in the outline.</p>}
        </>
      )}
    </>
  );
}

function Slider({
  label,
  value,
  range,
  words,
}: {
  label: string;
  value: Signal<number>;
  range: number[];
  words: string;
}): JSX.Element {
  return (
    <label class="slider">
      <span>{label}</span>
      <input
        type="range"
        min={range[0]}
        max={range[1]}
        step="any"
        value={value.value}
        onInput={({ currentTarget }) => Object.assign(value, { value: currentTarget.valueAsNumber })}
      />
      <small>{words}</small>
    </label>
  );
}

function Adder({ label, files, add }: { label: string; files: string[]; add(file: string): void }): JSX.Element {
  const choose = (select: HTMLSelectElement): void => {
    add(select.value);
    select.value = "";
    select.blur();
  };
  return (
    <select aria-label={label} onChange={({ currentTarget }) => choose(currentTarget)}>
      <option value="">{label}</option>
      {files
        .filter((file) => !/^clips\/|-(heights|paint|plants)(-\d+)?\.png$/.test(file))
        .map((file) => (
          <option key={file}>{file}</option>
        ))}
    </select>
  );
}
