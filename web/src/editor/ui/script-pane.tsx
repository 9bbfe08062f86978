/** A file as text. It is fetched only when first opened, since it brings CodeMirror. */
import { indentWithTab } from "@codemirror/commands";
import { javascript } from "@codemirror/lang-javascript";
import { StreamLanguage } from "@codemirror/language";
import { css } from "@codemirror/legacy-modes/mode/css";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import type { Extension } from "@codemirror/state";
import { oneDark } from "@codemirror/theme-one-dark";
import { keymap } from "@codemirror/view";
import { effect, signal } from "@preact/signals";
import { basicSetup, EditorView } from "codemirror";
import type { JSX } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { Editor } from "../editor";
import { IconButton } from "./icons";

const SAVE_MS = 700;
const BOM = "\ufeff";

/** Keeps one file and its pane in step. What is typed is saved after a pause, but never over someone else's save. */
class OpenText {
  readonly view: EditorView;
  readonly trouble = signal("");
  /** The file's exact text, as it was last read or written. */
  private saved: string | undefined;
  private isDirty = false;
  private isSaving = false;
  private timer = 0;
  private readonly stops: (() => void)[];

  constructor(
    private readonly editor: Editor,
    private readonly file: string,
  ) {
    const language: Extension = /\.[jt]s$|\.mjs$/i.test(file)
      ? javascript({ typescript: true })
      : StreamLanguage.define(/\.css$/i.test(file) ? css : toml);
    const onChange = EditorView.updateListener.of(({ transactions }) => {
      if (!transactions.some((it) => it.docChanged && !it.isUserEvent("load"))) return;
      this.isDirty = true;
      clearTimeout(this.timer);
      this.timer = window.setTimeout(() => this.save(), SAVE_MS);
    });
    const keys = keymap.of([indentWithTab, { key: "Mod-s", run: () => this.save() }]);
    this.view = new EditorView({ extensions: [basicSetup, oneDark, language, lintGutter(), keys, onChange] });
    const warn = (event: Event): unknown => this.isDirty && event.preventDefault();
    addEventListener("beforeunload", warn);
    let version = "";
    const follow = (): void => {
      const now = editor.project.files.value[file];
      if (now !== version) void this.load(false);
      version = now;
    };
    this.stops = [effect(follow), effect(() => this.showProblems()), () => removeEventListener("beforeunload", warn)];
  }

  async load(dropsChanges: boolean): Promise<void> {
    const text = await this.read();
    if (text === undefined || this.isSaving || (!dropsChanges && (this.isDirty || text === this.saved))) return;
    [this.saved, this.isDirty, this.trouble.value] = [text, false, ""];
    this.view.dispatch({
      changes: { from: 0, to: this.view.state.doc.length, insert: text.replace(BOM, "") },
      userEvent: "load",
    });
    this.showProblems();
    this.goTo(this.editor.script.peek()?.line);
  }

  async overwrite(): Promise<void> {
    this.saved = (await this.read()) ?? this.saved;
    this.save();
  }

  goTo(line: number | undefined): void {
    const { doc } = this.view.state;
    if (line)
      this.view.dispatch({ selection: { anchor: doc.line(Math.min(line, doc.lines)).from }, scrollIntoView: true });
  }

  close(): void {
    for (const stop of this.stops) stop();
    clearTimeout(this.timer);
    if (this.isDirty && this.saved !== undefined)
      void this.editor.project.edit(`Edit ${this.file}`, [
        { type: "write", file: this.file, before: this.saved, text: this.text() },
      ]);
    this.view.destroy();
  }

  private text(): string {
    const lines = this.view.state.doc.toString().replaceAll("\n", this.saved?.includes("\r\n") ? "\r\n" : "\n");
    return (this.saved?.startsWith(BOM) ? BOM : "") + lines;
  }

  private save(): true {
    const [{ file, saved: before }, text] = [this, this.text()];
    if (!this.isDirty || this.isSaving || before === undefined) return true;
    [this.isSaving, this.isDirty, this.saved] = [true, false, text];
    this.editor.connection.request(
      { type: "edit", label: `Edit ${file}`, ops: [{ type: "write", file, before, text }] },
      (error) => {
        [this.isSaving, this.trouble.value] = [false, error ?? ""];
        if (error) [this.isDirty, this.saved] = [true, before];
        else this.save();
      },
    );
    return true;
  }

  private async read(): Promise<string | undefined> {
    try {
      const bytes = await (await this.editor.files.fetch("file", { path: this.file })).arrayBuffer();
      return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    } catch (error) {
      this.trouble.value = (error as Error).cause
        ? (error as Error).message
        : "This file cannot be read as UTF-8 text.";
      return undefined;
    }
  }

  private showProblems(): void {
    const { state } = this.view;
    const problems = this.editor.project.problems.value.filter(({ file }) => file === this.file);
    const diagnostics = problems.map(({ line, cause, help, isWarning }): Diagnostic => {
      const { from, to } = state.doc.line(Math.min(line ?? 1, state.doc.lines));
      return { from, to, severity: isWarning ? "warning" : "error", message: help ? `${cause}\n${help}` : cause };
    });
    this.view.dispatch(setDiagnostics(state, diagnostics));
  }
}

export function ScriptPane({ editor, file, line }: { editor: Editor; file: string; line?: number }): JSX.Element {
  const [text, holder] = [useMemo(() => new OpenText(editor, file), [file]), useRef<HTMLDivElement>(null)];
  useEffect(() => {
    holder.current?.append(text.view.dom);
    text.view.focus();
    return () => text.close();
  }, [text]);
  useEffect(() => text.goTo(line), [text, line]);
  return (
    <section id="script" aria-label="Script">
      <header>
        <span>{file}</span>
        <IconButton
          icon="close"
          label="Close the file"
          onClick={() => Object.assign(editor.script, { value: undefined })}
        />
      </header>
      {text.trouble.value && (
        <p class="failure" role="alert">
          <span>{text.trouble.value}</span>
          <button type="button" onClick={() => text.load(true)}>
            Load the file again
          </button>
          <button type="button" onClick={() => text.overwrite()}>
            Save mine
          </button>
        </p>
      )}
      <div ref={holder} />
    </section>
  );
}
