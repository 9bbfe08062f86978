/** The elements that `index.html` comes with. Components draw everything inside them. */
import { effect } from "@preact/signals";
import { t } from "./words/words";

export const viewCanvas = document.getElementById("view") as HTMLCanvasElement;
export const hudRoot = document.getElementById("hud") as HTMLElement;
export const loadingRoot = document.getElementById("curtain") as HTMLElement;

/** Keeps the page's title and the canvas's label, which no component draws, in the player's language. */
export function translatePage(): void {
  const [title, label] = [document.title, viewCanvas.ariaLabel ?? ""];
  effect(() => {
    document.title = t(title);
    viewCanvas.ariaLabel = t(label);
  });
}
