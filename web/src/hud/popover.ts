import { element } from "./element";

const all: Popover[] = [];

/** A panel under a button at the top right. One is open at a time. */
export class Popover {
  private readonly panel: HTMLElement;
  private readonly button: HTMLElement;

  constructor(
    id: string,
    private readonly onOpen: () => void,
  ) {
    [this.panel, this.button] = [element(id), element(`${id}-button`)];
    this.button.onclick = ({ detail }): void => {
      this.setOpen(!this.isOpen);
      // Opened by a key, it takes the focus, so that Tab and a screen reader go on inside it.
      if (this.isOpen && detail === 0) this.panel.focus();
    };
    this.panel.tabIndex = -1;
    addEventListener("keydown", ({ code }) => code === "Escape" && this.setOpen(false));
    element("view").addEventListener("pointerdown", () => this.setOpen(false));
    all.push(this);
  }

  get isOpen(): boolean {
    return !this.panel.hidden;
  }

  setOpen(isOpen: boolean): void {
    if (isOpen) for (const other of all) other.setOpen(false);
    if (!isOpen && this.panel.contains(document.activeElement)) (document.activeElement as HTMLElement).blur();
    this.panel.hidden = !isOpen;
    this.button.ariaExpanded = String(isOpen);
    if (!isOpen) return;
    document.exitPointerLock?.();
    this.onOpen();
  }
}
