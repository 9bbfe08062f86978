/** Pieces of the sentences in the page's lists. What players wrote is isolated, so that it cannot reorder a line. */
import type { JSX } from "preact";

export function Name({ name }: { name: string }): JSX.Element {
  return (
    <b>
      <bdi>{name || "A newcomer"}</bdi>
    </b>
  );
}

export function Detail({ text }: { text: string }): JSX.Element | null {
  return text ? (
    <span>
      : <bdi>{text}</bdi>
    </span>
  ) : null;
}

/** Making a formatter is slow, and the lists are drawn again every two seconds. */
const DATE_FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function formatDate(seconds: number): string {
  return DATE_FORMAT.format(seconds * 1000);
}
