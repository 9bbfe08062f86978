import { element } from "./element";

const NAME_KEY = "holm.name";

/** The card in front of the world: loading, the player's name, and anything that ends the game. */
export class Curtain {
  private readonly progress = element<HTMLProgressElement>("progress");
  private readonly status = element("status");
  private hasFailed = false;

  askName(): Promise<string> {
    const [form, input] = [element("join"), element<HTMLInputElement>("name")];
    input.value = withStorage(() => localStorage.getItem(NAME_KEY)) ?? "";
    form.hidden = false;
    input.focus();
    input.select();
    return new Promise((resolve) =>
      form.addEventListener("submit", (event) => {
        event.preventDefault();
        withStorage(() => localStorage.setItem(NAME_KEY, input.value));
        input.blur();
        form.hidden = true;
        this.status.textContent ||= "Joining…";
        resolve(input.value);
      }),
    );
  }

  showProgress(received: number, expected: number): void {
    if (this.hasFailed) return;
    this.progress.hidden = false;
    this.progress.value = received / Math.max(expected, received);
    this.status.textContent = `Loading… ${(received / 1e6).toFixed(1)} MB`;
  }

  showLoaded(): void {
    if (this.hasFailed) return;
    this.progress.hidden = true;
    this.status.textContent = element("join").hidden ? "Joining…" : "";
  }

  lift(): void {
    element("curtain").hidden = !this.hasFailed;
    element("hud").hidden = this.hasFailed;
  }

  /** Shows the first failure only: later ones are its consequences. */
  fail(message: string, action = "Try again", onAction: () => void = () => location.reload()): void {
    if (this.hasFailed) return;
    this.hasFailed = true;
    this.lift();
    element("curtain").classList.add("failed");
    element("join").hidden = true;
    this.progress.hidden = true;
    this.status.textContent = message;
    Object.assign(element("retry"), { hidden: false, textContent: action, onclick: onAction });
    document.exitPointerLock?.();
  }
}

/** Storage throws where a browser blocks it, and nothing here is worth failing for. */
export function withStorage<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}
