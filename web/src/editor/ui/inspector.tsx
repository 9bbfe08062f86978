import type { JSX } from "preact";
import type { Step } from "../../generated/editor";
import type { Editor } from "../editor";
import { stemOf } from "../files";
import { keysOf, tableOf, tableOr, textOr, type ValueType } from "../format";
import { START, setOp, type Thing } from "../project";
import { LIST_NAMES, labelOf, PATH_KEYS, pointOf, riseOf } from "../things";
import { DrawingPath } from "../tools/drawing";
import { tidy } from "../transform";
import { type Binding, TableFields } from "./fields";
import { TerrainPanel } from "./terrain-panel";

const FILE_KEYS = {
  model: "models",
  clips: "models",
  script: "scripts",
  style: "scripts",
  video: "videos",
  sounds: "sounds",
} as const;

export function Inspector({ editor }: { editor: Editor }): JSX.Element {
  const [things, isBrushing] = [editor.selection.things.value, editor.tool.value === editor.brushes];
  return (
    <aside id="inspector" class="scrolls" aria-label="Inspector">
      {isBrushing ? (
        <TerrainPanel editor={editor} />
      ) : things.length > 0 ? (
        <Things editor={editor} things={things} />
      ) : (
        <Settings editor={editor} />
      )}
    </aside>
  );
}

function Things({ editor, things }: { editor: Editor; things: Thing[] }): JSX.Element {
  const { project, selection, commands, files } = editor;
  project.files.value;
  const [[first], map] = [things, project.formats.value?.map];
  const format = map && things.every(({ list }) => list === first.list) ? tableOf(map, first.list) : undefined;
  const shared = Object.entries(first.value).filter(([key, value]) =>
    things.every((it) => JSON.stringify(it.value[key]) === JSON.stringify(value)),
  );
  const prefab =
    things.length === 1 && first.list === "prefab" && files.find("", `prefabs/${textOr(first.value.of)}.toml`);
  const isGrouped = things.some(({ value }) => value.group);
  const actions: [string, unknown, () => void][] = [
    ["Edit prefab", prefab, () => selection.open(prefab || "")],
    ["Draw path", things.length === 1 && first.list in PATH_KEYS, () => editor.useTool(new DrawingPath(editor))],
    ["Duplicate", true, () => commands.duplicate()],
    ["Group", things.length > 1 && !shared.some(([key]) => key === "group"), () => commands.group()],
    ["Ungroup", isGrouped, () => commands.setKey("Ungroup", "group", null)],
    ["Save as prefab", first.list !== "prefab" && !selection.isInPrefab, () => commands.saveAsPrefab()],
    [things.every(({ value }) => value.locked) ? "Unlock" : "Lock", true, () => commands.toggleLock()],
    ["Delete", true, () => commands.remove()],
  ];
  return (
    <>
      <h2>
        {things.length > 1 ? `${things.length.toLocaleString()} things` : labelOf(first)}
        {format && things.length === 1 && labelOf(first) !== LIST_NAMES[first.list] && (
          <small>{LIST_NAMES[first.list]}</small>
        )}
      </h2>
      {first.id === START && things.length === 1 ? (
        <p>Players arrive here.</p>
      ) : (
        <div class="actions">
          {actions
            .filter(([, isOffered]) => isOffered)
            .map(([label, , act]) => (
              <button key={label} type="button" onClick={act}>
                {label}
              </button>
            ))}
        </div>
      )}
      {format && (
        <TableFields
          key={`${first.id} ${things.length}`}
          binding={bind(editor, selection.file.value, things)}
          path={[]}
          format={format}
          value={Object.fromEntries(shared)}
          except={things.length > 1 ? ["at", "around", "name"] : []}
        />
      )}
    </>
  );
}

function Settings({ editor }: { editor: Editor }): JSX.Element | null {
  const { project, selection, inspected } = editor;
  const [formats, [tab, kind]] = [project.formats.value, inspected.value.split(/:(.*)/)];
  project.revision.value;
  if (!formats) return null;
  const lists = keysOf(formats.map)
    .filter(({ name }) => name in LIST_NAMES && name !== START)
    .map(({ name }) => name);
  const kindFormat = tableOf(formats.world, "kinds");
  const world = bind(editor, project.worldFile);
  const addLayer = (): void =>
    editor.commands.add("Add a layer", [
      { list: "layer", value: { picture: editor.files.list("pictures")[0] ?? "", height: 10 } },
    ]);
  return (
    <>
      <div class="tabs">
        {[
          ["map", selection.isInPrefab ? "Prefab" : "Map"],
          ["world", "World"],
          ...(kind ? [[inspected.value, kind]] : []),
        ].map(([name, label]) => (
          <button
            key={name}
            type="button"
            aria-pressed={inspected.value === name}
            onClick={() => Object.assign(inspected, { value: name })}
          >
            {label}
          </button>
        ))}
      </div>
      {tab === "world" && <TableFields binding={world} path={[]} format={formats.world} value={project.world} />}
      {kind && kindFormat && (
        <TableFields
          key={kind}
          binding={world}
          path={["kinds", kind]}
          format={kindFormat}
          value={tableOr(tableOr(project.world.kinds)[kind])}
        />
      )}
      {tab === "map" && selection.isInPrefab && (
        <p>
          Every copy of {stemOf(selection.file.value)} follows what you change here. The middle of the grid is its
          origin.
        </p>
      )}
      {tab === "map" && !selection.isInPrefab && (
        <TableFields
          key={selection.file.value}
          binding={bind(editor, selection.file.value)}
          path={[]}
          format={formats.map}
          value={selection.doc.rest}
          except={lists}
        />
      )}
      {tab === "map" && selection.doc.rest.side !== undefined && (
        <button type="button" onClick={addLayer}>
          Add a layer
        </button>
      )}
    </>
  );
}

/** Without `things`, it edits the file's other keys. */
function bind({ project, files, viewport, selection }: Editor, file: string, things?: Thing[]): Binding {
  const names = (key: string): string[] => Object.keys(tableOr(project.world[key]));
  const areas = (): string[] =>
    [...project.docs.values()].flatMap((doc) =>
      [...doc.things.values()].flatMap(
        ({ list, value }) => (["area", "portal"].includes(list) && textOr(value.name)) || [],
      ),
    );
  const choices = (type: ValueType, key: string): string[] => {
    if (type.type === "file") return files.list(FILE_KEYS[key as keyof typeof FILE_KEYS] ?? "pictures");
    if (type.type !== "name") return [];
    if (type.of === "map" || type.of === "prefab") return project.filesIn(`${type.of}s`).map(stemOf);
    return type.of === "area" ? areas() : names(`${type.of}s`);
  };
  const convertPlace = (place: number[]): number[] => {
    const rise = things && file === selection.file.value ? riseOf(things[0], viewport.land) : 0;
    return place.length === 3
      ? [place[0], place[viewport.land.isSideView ? 1 : 2]]
      : pointOf(place, viewport.land, rise)
          .toArray()
          .map((it) => tidy(it));
  };
  const set = (path: Step[], value: unknown): void => {
    const label = `${value === null ? "Remove" : "Set"} ${path.findLast((step) => typeof step === "string")}`;
    void project.edit(
      label,
      (things?.map(({ id }) => id) ?? [null]).map((id) => setOp(file, id, path, value)),
    );
  };
  return { set, choices, convertPlace };
}
