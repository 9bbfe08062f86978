import type { JSX } from "preact";
import type { Editor } from "../editor";
import { Dialog } from "./dialogs";
import { Inspector } from "./inspector";
import { Outline } from "./outline";
import { Cost } from "./problems";
import { Shelf } from "./shelf";
import { Stage } from "./stage";
import { Toolbar } from "./toolbar";

export function App({ editor }: { editor: Editor }): JSX.Element {
  const { project, connection, play } = editor;
  const refusal = connection.refusal.value;
  if (!project.isLoaded.value) return <p id="waiting">{refusal?.replaceAll("`", "") ?? "Connecting…"}</p>;
  if (Object.keys(project.files.value).length === 0) return <Examples editor={editor} />;
  return (
    <div id="app">
      <Toolbar editor={editor} />
      <div id="left">
        <Outline editor={editor} />
        <Cost editor={editor} />
      </div>
      <Stage editor={editor} />
      <Shelf editor={editor} />
      <Inspector editor={editor} />
      <div
        id="game"
        hidden={!play.isOn.value}
        ref={(holder) => void (play.frame.parentElement ?? holder?.append(play.frame))}
      />
      <Status editor={editor} />
      <Dialog />
    </div>
  );
}

function Status({ editor }: { editor: Editor }): JSX.Element {
  const { connection, project, play } = editor;
  const [waiting, hasErrors] = [connection.unanswered.value, project.problems.value.some((it) => !it.isWarning)];
  const lost = `No connection. ${waiting > 0 ? `Keep this page open: ${waiting} not yet saved.` : "Trying again…"}`;
  const isUnsaved = project.failures.value.some((it) => it.retry);
  const saving =
    connection.refusal.value?.replaceAll("`", "") ??
    (!connection.isOpen.value ? lost : waiting > 0 ? "Saving…" : isUnsaved ? "Not all is saved" : "All saved");
  return (
    <footer id="status">
      <span>
        {editor.status.value || (play.isOn.value ? "Press P to go back to editing." : editor.tool.value.hint)}
      </span>
      {hasErrors && (
        <button type="button" class="error" onClick={() => Object.assign(editor.shelf, { value: "problems" })}>
          Players have the last version without errors
        </button>
      )}
      <span role="status" class={connection.isOpen.value && !isUnsaved ? "" : "error"}>
        {saving}
      </span>
    </footer>
  );
}

function Examples({ editor }: { editor: Editor }): JSX.Element {
  const { project, connection } = editor;
  const use = (name: string): void =>
    connection.request({ type: "useExample", name }, (error) => error && project.fail(error));
  return (
    <div id="examples">
      <h1>Start a world</h1>
      <p>This folder is empty. Choose an example to copy into it, and make it your own.</p>
      <div>
        {project.examples.value.map(([name, summary]) => (
          <button key={name} type="button" disabled={connection.unanswered.value > 0} onClick={() => use(name)}>
            <strong>{name}</strong>
            <span>{summary[0].toUpperCase() + summary.slice(1)}.</span>
          </button>
        ))}
      </div>
      <p role="alert">{project.failures.value.at(-1)?.error}</p>
    </div>
  );
}
