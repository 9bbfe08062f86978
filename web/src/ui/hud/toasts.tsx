import { signal } from "@preact/signals";
import type { JSX } from "preact";

const MOST_TOASTS = 4;
/** The style sheet fades a toast for this long after its stay. */
const FADE_MS = 400;

interface Toast {
  key: number;
  text: string;
  seconds: number;
}

/** Short messages that go away by themselves. */
export class Toasts {
  readonly shown = signal<Toast[]>([]);
  private nextKey = 0;

  /** The text is shown as it is given, since an announcement must not be translated. */
  add(text: string, seconds: number): void {
    const toast = { key: this.nextKey++, text, seconds };
    this.shown.value = [...this.shown.value.filter((other) => other.text !== text), toast].slice(-MOST_TOASTS);
    setTimeout(() => this.remove(toast), seconds * 1000 + FADE_MS);
  }

  private remove(toast: Toast): void {
    this.shown.value = this.shown.value.filter((other) => other !== toast);
  }
}

export function ToastList({ toasts }: { toasts: Toasts }): JSX.Element {
  return (
    <div id="toasts" role="status">
      {toasts.shown.value.map(({ key, text, seconds }) => (
        <p key={key} style={{ "--stay": `${seconds}s` }}>
          <bdi>{text}</bdi>
        </p>
      ))}
    </div>
  );
}
