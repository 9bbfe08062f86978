import { signal } from "@preact/signals";
import type { JSX } from "preact";

const MOST_FAILURES = 3;

/** What is wrong with the author's last save, or else with the scripts that are running. */
export class Problems {
  readonly ofSave = signal<string[]>([]);
  readonly failures = signal<string[]>([]);
  readonly isDismissed = signal(false);

  showSave(problems: string[]): void {
    this.ofSave.value = problems;
    this.isDismissed.value = false;
  }

  addFailure(text: string): void {
    this.failures.value = [...this.failures.value.filter((other) => other !== text), text].slice(-MOST_FAILURES);
    this.isDismissed.value = false;
  }

  clearFailures(): void {
    this.failures.value = [];
    this.isDismissed.value = false;
  }

  dismiss(): void {
    this.isDismissed.value = true;
  }
}

export function ProblemsBox({ problems }: { problems: Problems }): JSX.Element {
  const isSaveBroken = problems.ofSave.value.length > 0;
  const texts = isSaveBroken ? problems.ofSave.value : problems.failures.value;
  return (
    <div id="dev-problems" role="alert" hidden={texts.length === 0 || problems.isDismissed.value}>
      <button type="button" class="close" aria-label="Close" onClick={() => problems.dismiss()}>
        ×
      </button>
      <h2>{isSaveBroken ? "This save has a problem, so the last good version is still running" : "A script failed"}</h2>
      {texts.map((text) => (
        <pre>{text}</pre>
      ))}
    </div>
  );
}
