/** The picture, and all that is laid over it. */
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Vector3 } from "three";
import type { Editor } from "../editor";
import { droppedFiles, importFiles } from "../importing";
import { keyName, MOUSE, SHORTCUTS } from "../shortcuts";
import { Placing } from "../tools/placing";
import type { ScriptPane } from "./script-pane";
import { dragged } from "./shelf";

export function Stage({ editor }: { editor: Editor }): JSX.Element {
  const [holder, [pane, setPane]] = [useRef<HTMLDivElement>(null), useState<{ ScriptPane: typeof ScriptPane }>()];
  const script = editor.script.value;
  useEffect(() => {
    holder.current?.prepend(editor.viewport.canvas);
    acceptDrops(editor);
  }, []);
  useEffect(() => void (script && import("./script-pane").then(setPane)), [script]);
  return (
    <main>
      <div id="stage" ref={holder}>
        <Marks editor={editor} />
        <Notices editor={editor} />
        {editor.showsKeys.value && <Keys />}
      </div>
      {script && pane && <pane.ScriptPane key={script.file} editor={editor} {...script} />}
    </main>
  );
}

function acceptDrops(editor: Editor): void {
  const { canvas } = editor.viewport;
  addEventListener("dragover", (event) => {
    event.preventDefault();
    if (dragged.template && event.target === canvas) new Placing(editor, dragged.template).hover(event);
  });
  canvas.addEventListener("dragleave", () => editor.selection.preview([]));
  addEventListener("drop", async (event) => {
    event.preventDefault();
    const pointer = event.target === canvas ? event : undefined;
    if (pointer) editor.useTool(editor.selecting);
    if (dragged.template && pointer) new Placing(editor, dragged.template).drop(pointer);
    else if (!dragged.template && event.dataTransfer?.types.includes("Files"))
      await importFiles(editor, await droppedFiles(event.dataTransfer), pointer);
    if (pointer) canvas.focus();
  });
}

/** The box of a selection, and the others' names. */
function Marks({ editor }: { editor: Editor }): JSX.Element {
  const [{ viewport }, band] = [editor, editor.selecting.band.value];
  const peers = viewport.peersHere();
  if (peers.length > 0) viewport.frames.value;
  const { left, top } = band || peers.length > 0 ? viewport.canvas.getBoundingClientRect() : { left: 0, top: 0 };
  return (
    <>
      {band && (
        <div
          id="band"
          style={{
            left: `${band[0] - left}px`,
            top: `${band[1] - top}px`,
            width: `${band[2] - band[0]}px`,
            height: `${band[3] - band[1]}px`,
          }}
        />
      )}
      {peers.map(({ id, name, colour, camera }) => {
        const spot = viewport.toScreen(new Vector3(...camera));
        return (
          spot && (
            <span
              key={id}
              class="name"
              style={{ background: colour, left: `${spot.clientX - left}px`, top: `${spot.clientY - top}px` }}
            >
              {name}
            </span>
          )
        );
      })}
    </>
  );
}

function Notices({ editor }: { editor: Editor }): JSX.Element {
  const { project, selection } = editor;
  project.revision.value;
  const [{ error }, file] = [selection.doc, selection.file.value];
  const dismiss = (failure: unknown): unknown =>
    Object.assign(project.failures, { value: project.failures.value.filter((it) => it !== failure) });
  return (
    <div id="notices" role="alert">
      {error && (
        <p class="failure">
          <span>
            {file} has an error, so it is left alone and shown as it last was. {error}
          </span>
          <button
            type="button"
            onClick={() =>
              Object.assign(editor.script, {
                value: { file, line: Number(/^line (\d+)/.exec(error)?.[1]) || undefined },
              })
            }
          >
            Open it
          </button>
        </p>
      )}
      {project.failures.value.map((failure, at) => (
        <p key={at} class="failure">
          <span>{failure.error.replaceAll("`", "")}</span>
          {failure.retry && (
            <button type="button" onClick={() => [dismiss(failure), failure.retry?.()]}>
              Try again
            </button>
          )}
          <button type="button" onClick={() => dismiss(failure)}>
            {failure.retry ? "Discard" : "OK"}
          </button>
        </p>
      ))}
    </div>
  );
}

function Keys(): JSX.Element {
  return (
    <dl id="keys" class="scrolls">
      {[...MOUSE, ...SHORTCUTS.map(({ keys, label }) => [keyName(keys[0]), label])].map(([key, label]) => (
        <div key={key}>
          <dt>
            <kbd>{key}</kbd>
          </dt>
          <dd>{label}</dd>
        </div>
      ))}
    </dl>
  );
}
