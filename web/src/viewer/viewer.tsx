/** The page of `holm view`. */
import { type JSX, render } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Facts } from "./facts";
import { fetchFacts, guessHeight, loadRig } from "./model";
import { Playback } from "./playback";
import { Sidebar } from "./sidebar";
import { Transport } from "./transport";

function Viewer(): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [facts, setFacts] = useState<Facts>();
  const [playback, setPlayback] = useState<Playback>();
  const [failure, setFailure] = useState<Error>();
  useLayoutEffect(() => {
    const load = async (): Promise<void> => {
      const fetched = await fetchFacts();
      document.title = fetched.name;
      setFacts(fetched);
      const rig = await loadRig(fetched);
      setPlayback(new Playback(fetched, rig, canvas.current as HTMLCanvasElement, guessHeight(fetched, rig)));
    };
    load().catch(setFailure);
  }, []);
  return (
    <>
      <main>
        <canvas ref={canvas} id="view" aria-label="The model. Drag to turn it, and scroll to zoom." />
        <p id="failure" role="alert" hidden={!failure}>
          {failure && `${failure.message}\nFix the file, and reload this page.`}
        </p>
        <Transport playback={playback} />
      </main>
      <Sidebar title={failure ? "Nothing to show" : (facts?.name ?? "Loading…")} facts={facts} playback={playback} />
    </>
  );
}

render(<Viewer />, document.body);
