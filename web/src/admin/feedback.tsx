import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const ANSWER_MS = 6000;

const trouble = signal("");
const answer = signal<{ text: string; isError: boolean }>();

/** Shows a text at the top of the page until it is replaced. An empty text takes it away. */
export function showTrouble(text: string): void {
  trouble.value = text;
}

/** Shows a text at the bottom of the page for a few seconds. */
export function showAnswer(text: string, isError: boolean): void {
  answer.value = { text, isError };
}

export function Feedback(): JSX.Element {
  const line = useRef<HTMLParagraphElement>(null);
  const shown = answer.value;
  useLayoutEffect(() => {
    if (shown) line.current?.animate({ opacity: [1, 1, 0], offset: [0, 0.9] }, ANSWER_MS);
  }, [shown]);
  return (
    <>
      <p id="trouble" role="alert">
        {trouble.value}
      </p>
      <p ref={line} id="answer" class={shown?.isError ? "wrong" : undefined} role="status">
        {shown?.text}
      </p>
    </>
  );
}
