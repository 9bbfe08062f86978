/** The page of `holm edit`. */
import { render } from "preact";
import { Editor } from "./editor";
import { App } from "./ui/app";

const editor = new Editor();
// Tests and benchmarks reach it by this name, which is not part of the public API.
Object.assign(window, { holmEditor: editor });
render(<App editor={editor} />, document.body);
addEventListener("hashchange", () => location.reload());
