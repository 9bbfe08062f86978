/** Tells the player of something that went wrong while play goes on. */
export function reportTrouble(message: string, cause?: unknown): void {
  console.warn(message, cause);
  dispatchEvent(new CustomEvent("holm-trouble", { detail: message }));
}

export function reportMissingModel(cause: unknown): void {
  reportTrouble("A model did not load, so a plain shape stands in for it. Reload the page to try again.", cause);
}

export function onTrouble(show: (message: string) => void): void {
  addEventListener("holm-trouble", (event) => show((event as CustomEvent<string>).detail));
}
