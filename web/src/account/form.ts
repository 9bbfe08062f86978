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

/** Lets the button beside a password field show what has been typed. */
export function offerToShow(field: HTMLInputElement): void {
  const button = field.nextElementSibling as HTMLElement;
  const show = (isShown: boolean): void => {
    field.type = isShown ? "text" : "password";
    button.textContent = t(isShown ? "Hide" : "Show");
  };
  button.onclick = () => show(field.type === "password");
  // A password manager saves only what is in a field of the type for passwords.
  for (const event of ["submit", "reset"]) field.form?.addEventListener(event, () => show(false));
}

/** The first click may put another button under the pointer, which the second must not press. */
export function ignoreDoubleClicks(root: HTMLElement): void {
  ignorePresses(root, (event) => event.detail >= 2);
}

/** Keeps some clicks from the buttons and checkboxes within `root`. */
export function ignorePresses(root: HTMLElement, isIgnored: (event: MouseEvent) => boolean): void {
  const ignore = (event: MouseEvent): void => {
    if (!isIgnored(event) || !(event.target as Element).closest("button, [type=checkbox]")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  root.addEventListener("click", ignore, { capture: true });
}
