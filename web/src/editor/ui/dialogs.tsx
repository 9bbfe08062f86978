import { signal } from "@preact/signals";
import type { JSX } from "preact";

const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_-]{0,39}$/u;

interface Question {
  text: string;
  yes: string;
  no: string;
  field?: { value: string; complain(text: string): string };
  /** One of these is chosen too. */
  sorts?: string[];
  answer(texts: string[] | undefined): void;
}

const question = signal<Question | undefined>(undefined);

function ask(asked: Omit<Question, "answer">): Promise<string[] | undefined> {
  question.value?.answer(undefined);
  return new Promise((answer) => Object.assign(question, { value: { ...asked, answer } }));
}

export async function confirm(text: string, yes: string, no: string): Promise<boolean> {
  return (await ask({ text, yes, no })) !== undefined;
}

export async function askName(
  text: string,
  value: string,
  isFree: (name: string) => boolean,
): Promise<string | undefined> {
  return (await ask(nameQuestion(text, value, isFree)))?.[0];
}

export function askNameAndSort(
  text: string,
  sorts: string[],
  isFree: (name: string) => boolean,
): Promise<string[] | undefined> {
  return ask({ ...nameQuestion(text, "", isFree), sorts });
}

function nameQuestion(text: string, value: string, isFree: (name: string) => boolean): Omit<Question, "answer"> {
  const complain = (name: string): string =>
    !NAME.test(name) ? "Use letters, digits, - and _." : isFree(name) ? "" : "That name is taken.";
  return { text, yes: "OK", no: "Cancel", field: { value, complain } };
}

export function Dialog(): JSX.Element | null {
  const asked = question.value;
  if (!asked) return null;
  const finish = (texts: string[] | undefined): void => {
    question.value = undefined;
    asked.answer(texts);
  };
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const input = (event.target as HTMLFormElement).querySelector("input");
    input?.setCustomValidity(asked.field?.complain(input.value.trim()) ?? "");
    if (input?.reportValidity() !== false)
      finish([input?.value.trim() ?? "", (event.target as HTMLFormElement).querySelector("select")?.value ?? ""]);
  };
  const open = (dialog: HTMLDialogElement | null): void => {
    if (dialog?.open === false) queueMicrotask(() => [dialog.showModal(), dialog.querySelector("input")?.select()]);
  };
  return (
    <dialog key={asked} ref={open} onCancel={() => finish(undefined)}>
      <form onSubmit={submit} noValidate>
        <p>{asked.text}</p>
        {asked.field && <input aria-label={asked.text} defaultValue={asked.field.value} />}
        {asked.sorts && (
          <select aria-label="It starts as">
            {asked.sorts.map((sort) => (
              <option key={sort}>{sort}</option>
            ))}
          </select>
        )}
        <footer>
          <button type="button" onClick={() => finish(undefined)}>
            {asked.no}
          </button>
          <button type="submit" class="primary">
            {asked.yes}
          </button>
        </footer>
      </form>
    </dialog>
  );
}
