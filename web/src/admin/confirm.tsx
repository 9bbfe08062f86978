import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const question = signal<{ text: string; yes: string; resolve: (isConfirmed: boolean) => void }>();

/** Asks before something that cannot be undone. */
export function confirm(text: string, yes: string): Promise<boolean> {
  return new Promise((resolve) => {
    question.value = { text, yes, resolve };
  });
}

export function ConfirmDialog(): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const asked = question.value;
  useLayoutEffect(() => {
    if (!asked || !dialog.current) return;
    // Escape closes the dialog without a value, and must not repeat the last answer.
    dialog.current.returnValue = "";
    dialog.current.showModal();
  }, [asked]);
  return (
    <dialog
      ref={dialog}
      id="question"
      aria-labelledby="question-text"
      onClose={({ currentTarget }) => asked?.resolve(currentTarget.returnValue === "yes")}
    >
      <form method="dialog">
        <p id="question-text">{asked?.text}</p>
        <div class="row">
          <button class="quiet" type="submit" value="">
            Cancel
          </button>
          <button id="question-yes" class="grave" type="submit" value="yes">
            {asked?.yes}
          </button>
        </div>
      </form>
    </dialog>
  );
}
