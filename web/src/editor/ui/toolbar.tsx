import type { JSX } from "preact";
import type { Editor, Mode } from "../editor";
import { stemOf } from "../files";
import { textOr } from "../format";
import { newMap } from "../new-map";
import { keyName } from "../shortcuts";
import { boxTemplate } from "../templates";
import { DrawingBoxes } from "../tools/drawing";
import { Placing } from "../tools/placing";
import { GRIDS } from "../tools/snapping";
import { askName, confirm } from "./dialogs";
import { IconButton, type IconName } from "./icons";

const MODES: [Mode, IconName, string][] = [
  ["translate", "move", "Move"],
  ["rotate", "turn", "Turn"],
  ["scale", "scale", "Scale"],
];

export function Toolbar({ editor }: { editor: Editor }): JSX.Element {
  const { project, selection, snapping, viewport, tool, play } = editor;
  const { undo, redo } = project.history.value;
  project.revision.value;
  const option = (file: string): JSX.Element => <option value={file}>{stemOf(file)}</option>;
  const addBox = (): void => {
    editor.useTool(editor.selecting);
    new Placing(editor, boxTemplate(editor)).drop(viewport.middle);
  };
  return (
    <header id="toolbar">
      <strong>{textOr(project.world.name, "Holm")}</strong>
      <fieldset disabled={play.isOn.value}>
        <select
          aria-label="Map"
          value={selection.file.value}
          onChange={({ currentTarget }) => [selection.open(currentTarget.value), currentTarget.blur()]}
        >
          <optgroup label="Maps">{project.filesIn("maps").map(option)}</optgroup>
          {project.filesIn("prefabs").length > 0 && (
            <optgroup label="Prefabs">{project.filesIn("prefabs").map(option)}</optgroup>
          )}
        </select>
        {selection.isInPrefab ? (
          <button type="button" class="primary" onClick={() => selection.open(selection.lastMap)}>
            Back to the map
          </button>
        ) : (
          <IconButton icon="plus" label="New map" showsLabel onClick={() => newMap(editor)} />
        )}
        <hr />
        {MODES.map(([mode, icon, label], at) => (
          <IconButton
            key={mode}
            icon={icon}
            label={label}
            more={`${at + 1}`}
            isOn={tool.value === editor.selecting && editor.mode.value === mode}
            onClick={() => editor.useMode(mode)}
          />
        ))}
        <hr />
        <IconButton icon="box" label="Add box" showsLabel onClick={addBox} />
        <IconButton
          icon="draw"
          label="Draw box"
          more="B"
          showsLabel
          isOn={tool.value instanceof DrawingBoxes}
          onClick={() => editor.useTool(new DrawingBoxes(editor))}
        />
        <IconButton
          icon="terrain"
          label="Terrain"
          more="T"
          showsLabel
          isOn={tool.value === editor.brushes}
          disabled={selection.isInPrefab || selection.doc.rest.side !== undefined}
          onClick={() => editor.useTool(editor.brushes)}
        />
        <hr />
        <select
          aria-label="Grid"
          value={snapping.grid.value}
          onChange={({ currentTarget }) => [
            Object.assign(snapping.grid, { value: Number(currentTarget.value) }),
            currentTarget.blur(),
          ]}
        >
          {GRIDS.map((metres) => (
            <option key={metres} value={metres}>
              {metres ? `${metres} m grid` : "No grid"}
            </option>
          ))}
        </select>
        <IconButton
          icon="magnet"
          label="Snap edge to edge"
          isOn={snapping.usesEdges.value}
          onClick={() => toggle(snapping.usesEdges)}
        />
        <IconButton
          icon="light"
          label="Work light"
          more="lights dark places, for you alone"
          isOn={viewport.hasWorkLight.value}
          onClick={() => toggle(viewport.hasWorkLight)}
        />
        <hr />
        <IconButton
          icon="undo"
          label="Undo"
          more={undo ?? keyName("Ctrl+KeyZ")}
          disabled={!undo}
          onClick={() => project.step("undo")}
        />
        <IconButton
          icon="redo"
          label="Redo"
          more={redo ?? keyName("Ctrl+Shift+KeyZ")}
          disabled={!redo}
          onClick={() => project.step("redo")}
        />
      </fieldset>
      <People editor={editor} />
      <IconButton
        icon="keys"
        label="Shortcuts"
        more="?"
        isOn={editor.showsKeys.value}
        onClick={() => toggle(editor.showsKeys)}
      />
      <span id="play">
        <IconButton
          icon={play.isOn.value ? "stop" : "play"}
          label={play.isOn.value ? "Edit" : "Play"}
          more="P"
          showsLabel
          onClick={() => play.toggle()}
        />
      </span>
    </header>
  );
}

function toggle(flag: { value: boolean }): void {
  flag.value = !flag.value;
}

function People({ editor }: { editor: Editor }): JSX.Element {
  const { peers, selection, viewport } = editor;
  const rename = async (): Promise<void> =>
    peers.rename((await askName("What should the others call you?", peers.name.value, () => true)) ?? peers.name.value);
  const share = async (): Promise<void> => {
    const isLocal = ["127.0.0.1", "localhost", "[::1]"].includes(location.hostname);
    const reach = isLocal
      ? " It works only on this machine: start holm edit with --lan or --share, and pass on the link that it prints."
      : "";
    if (
      await confirm(
        `Whoever has this page's link can build with you, and can change every file of the world.${reach}`,
        "Copy the link",
        "Close",
      )
    )
      await navigator.clipboard?.writeText(location.href);
  };
  return (
    <div id="people">
      {peers.all.value.map(({ id, name, colour, file, camera }) => {
        const visit = (): void => {
          if (file !== selection.file.value) selection.open(file);
          setTimeout(() => Object.assign(viewport.camera, { state: camera }), 100);
        };
        return (
          <button
            key={id}
            type="button"
            class="person"
            style={{ background: colour }}
            title={`Go to ${name}, in ${stemOf(file)}`}
            onClick={visit}
          >
            {[...name][0]}
          </button>
        );
      })}
      <button
        type="button"
        class="person"
        title={`You are ${peers.name.value}. Click to change that.`}
        onClick={rename}
      >
        {[...peers.name.value][0]}
      </button>
      <IconButton icon="link" label="Build together" onClick={share} />
    </div>
  );
}
