/** Two worlds behind one proxy share an origin, so each key has the world's path in it. */
export const SCOPE = new URL(".", location.href).pathname;

/** Ignores any error from storage, which throws where a browser blocks it. Nothing stored here is worth failing for. */
export function withStorage<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** One string in the browser's local storage, or in this tab's session storage. */
export class Slot {
  private readonly key: string;

  constructor(
    private readonly storage: "localStorage" | "sessionStorage",
    name: string,
  ) {
    this.key = `holm ${SCOPE} ${name}`;
  }

  get(): string | undefined {
    return withStorage(() => window[this.storage].getItem(this.key)) ?? undefined;
  }

  set(value: string | undefined): void {
    withStorage(() =>
      value === undefined ? window[this.storage].removeItem(this.key) : window[this.storage].setItem(this.key, value),
    );
  }

  take(): string | undefined {
    const value = this.get();
    this.set(undefined);
    return value;
  }
}
