import { effect, signal } from "@preact/signals";
import { type ComponentChildren, type JSX, render } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { hudRoot, loadingRoot } from "../page";
import { t } from "../words/words";
import { ignoreDoubleClick, useEvent } from "./events";

/** Smaller steps would not show in the status line, and are not worth a render. */
const STEP_BYTES = 20_000;

/** What the player can do after a failure, by the label of each button. */
type Remedies = Record<string, () => void>;

/** The state of the card in front of the world, which shows loading and anything that ends the game. */
export class LoadingScreen {
  readonly isOpen = signal(true);
  readonly isLoading = signal(true);
  /** The share that has been downloaded. It is undefined until the first bytes come. */
  readonly progress = signal<number>();
  readonly status = signal("Loading…");
  readonly remedies = signal<Remedies>();
  private shownBytes = Number.NEGATIVE_INFINITY;
  private isJoining = false;

  get hasFailed(): boolean {
    return this.remedies.value !== undefined;
  }

  showProgress(received: number, expected: number): void {
    if (this.hasFailed || (this.isLoading.value && received - this.shownBytes < STEP_BYTES)) return;
    this.shownBytes = received;
    this.isLoading.value = true;
    this.progress.value = received / Math.max(expected, received, 1);
    this.status.value = `Loading… ${(received / 1e6).toFixed(1)} MB`;
  }

  showLoaded(): void {
    if (this.hasFailed) return;
    this.isLoading.value = false;
    this.status.value = this.isJoining ? "Joining…" : "";
  }

  showJoining(status = "Joining…"): void {
    this.isJoining = true;
    if (!this.isLoading.value && !this.hasFailed) this.status.value = status;
  }

  /** Hides the screen, unless it shows a failure. */
  hide(): void {
    this.isOpen.value = this.hasFailed;
  }

  /** Only the first failure is shown, since later ones are its consequences. */
  fail(message: string, remedies: Remedies = { "Try again": () => location.reload() }): void {
    if (this.hasFailed) return;
    this.remedies.value = remedies;
    this.isOpen.value = true;
    this.isLoading.value = false;
    this.status.value = message;
    document.exitPointerLock?.();
  }
}

/** Replaces the still card that the page shows until its script has come. `children` go under the world's name. */
export function mountLoadingScreen(screen: LoadingScreen, children: ComponentChildren): void {
  const worldName = loadingRoot.querySelector("h1")?.textContent ?? "";
  loadingRoot.replaceChildren();
  render(
    <LoadingCard screen={screen} worldName={worldName}>
      {children}
    </LoadingCard>,
    loadingRoot,
  );
  effect(() => {
    loadingRoot.hidden = !screen.isOpen.value;
    loadingRoot.classList.toggle("failed", screen.hasFailed);
    hudRoot.hidden = screen.isOpen.value;
  });
}

interface Props {
  screen: LoadingScreen;
  worldName: string;
  children: ComponentChildren;
}

function LoadingCard({ screen, worldName, children }: Props): JSX.Element {
  const remedies = screen.remedies.value;
  const buttons = useRef<HTMLDivElement>(null);
  useEvent(loadingRoot, "click", ignoreDoubleClick, { capture: true });
  useLayoutEffect(() => buttons.current?.querySelector("button")?.focus(), [remedies]);
  return (
    <main class="card">
      <h1>{t(worldName)}</h1>
      {children}
      <progress
        id="progress"
        aria-label={t("Loading")}
        value={screen.progress.value}
        hidden={!screen.isLoading.value}
      />
      <p id="status" role="status">
        {t(screen.status.value)}
      </p>
      <div id="ways" ref={buttons}>
        {Object.entries(remedies ?? {}).map(([label, act]) => (
          <button key={label} type="button" onClick={act}>
            {t(label)}
          </button>
        ))}
      </div>
    </main>
  );
}
