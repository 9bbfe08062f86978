import type { JSX } from "preact";
import type { ProblemInfo } from "../../generated/editor";
import type { Editor } from "../editor";
import { stemOf } from "../files";

const COSTS = {
  triangles: "triangles",
  drawCalls: "draw calls",
  downloadMb: "MB to fetch",
  textureMb: "MB of textures",
} as const;

export function Problems({ editor }: { editor: Editor }): JSX.Element {
  const problems = editor.project.problems.value;
  const go = ({ file, line, thing }: ProblemInfo): void => {
    if (thing) {
      if (file !== editor.selection.file.value) editor.selection.open(file);
      editor.useTool(editor.selecting);
      editor.selection.set([thing]);
      setTimeout(() => editor.focus(), 100);
    } else if (file in editor.project.files.value) editor.script.value = { file, line: line ?? undefined };
  };
  return (
    <div id="problems" class="scrolls">
      {problems.length === 0 && <p>The world has no problems.</p>}
      {problems.map((problem) => (
        <button key={JSON.stringify(problem)} type="button" onClick={() => go(problem)}>
          <b class={problem.isWarning ? "warning" : "error"}>{problem.isWarning ? "Warning" : "Error"}</b>
          <span>
            {problem.cause} <small>{problem.help}</small>
          </span>
          <small>{[problem.file, problem.line].filter(Boolean).join(":")}</small>
        </button>
      ))}
    </div>
  );
}

/** What the open map asks of a phone. */
export function Cost({ editor }: { editor: Editor }): JSX.Element | null {
  const { project, selection } = editor;
  const cost = selection.isInPrefab ? undefined : project.built.value[stemOf(selection.file.value).normalize()]?.cost;
  if (!cost) return null;
  return (
    <div id="cost">
      <h3>On a phone</h3>
      {Object.entries(COSTS).map(([key, words]) => {
        const [used, most] = cost[key as keyof typeof COSTS];
        return (
          <label key={key} title={`${most.toLocaleString()} is plenty`}>
            <span>
              {used.toLocaleString()} {words}
            </span>
            <meter value={used / most} low={0.7} high={0.999} optimum={0} />
          </label>
        );
      })}
    </div>
  );
}
