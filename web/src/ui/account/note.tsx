import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { t } from "../../words/words";

/** The line under a screen's forms, which says how the last request went. */
export class Note {
  readonly content = signal({ text: "", isError: false });

  show(text: string): void {
    this.content.value = { text, isError: false };
  }

  showError(text: string): void {
    this.content.value = { text, isError: true };
  }

  /** This is bound, so that it can be given to a form or a promise. */
  readonly report = (error: Error): void => this.showError(error.message);
}

export function NoteLine({ id, role, note }: { id: string; role: "alert" | "status"; note: Note }): JSX.Element {
  const { text, isError } = note.content.value;
  return (
    <p id={id} class={isError ? "note wrong" : "note"} role={role}>
      {t(text)}
    </p>
  );
}
