import { t } from "../words/words";
/** Runs a form's work once at a time, and shows what it returns or why it failed. */
export function onSubmit(
  form: HTMLFormElement,
  note: HTMLElement,
  work: (fields: Record<string, string>) => Promise<string>,
): void {
  form.onsubmit = async (event): Promise<void> => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    try {
      note.textContent = t(await work(Object.fromEntries(new FormData(form)) as Record<string, string>));
      note.classList.remove("wrong");
      form.reset();
    } catch (error) {
      note.textContent = t((error as Error).message);
      note.classList.add("wrong");
    }
    form.ariaBusy = "false";
  };
}
