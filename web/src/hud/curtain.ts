import { t } from "../words/words";
import { element, make } from "./element";

/** The card in front of the world: loading, and anything that ends the game. */
export class Curtain {
  private readonly progress = element<HTMLProgressElement>("progress");
  private readonly status = element("status");
  private shownBytes = Number.NEGATIVE_INFINITY;
  private hasFailed = false;
  private isJoining = false;

  showProgress(received: number, expected: number): void {
    if (this.hasFailed || (!this.progress.hidden && received - this.shownBytes < 20_000)) return;
    this.shownBytes = received;
    this.progress.hidden = false;
    this.progress.value = received / Math.max(expected, received);
    this.status.textContent = t(`Loading… ${(received / 1e6).toFixed(1)} MB`);
  }

  showLoaded(): void {
    if (this.hasFailed) return;
    this.progress.hidden = true;
    this.status.textContent = this.isJoining ? t("Joining…") : "";
  }

  showJoining(words = "Joining…"): void {
    this.isJoining = true;
    if (this.progress.hidden && !this.hasFailed) this.status.textContent = t(words);
  }

  lift(): void {
    element("curtain").hidden = !this.hasFailed;
    element("hud").hidden = this.hasFailed;
  }

  /** Shows the first failure only: later ones are its consequences. `ways` are the buttons, by their labels. */
  fail(message: string, ways: Record<string, () => void> = { "Try again": () => location.reload() }): void {
    if (this.hasFailed) return;
    this.hasFailed = true;
    this.lift();
    element("curtain").classList.add("failed");
    this.progress.hidden = true;
    this.status.textContent = t(message);
    element("ways").replaceChildren(
      ...Object.entries(ways).map(([label, onclick]) => make("button", { type: "button", onclick }, t(label))),
    );
    element("ways").querySelector("button")?.focus();
    document.exitPointerLock?.();
  }
}
