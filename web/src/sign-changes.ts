import { signal } from "@preact/signals";
import type { SignInfo } from "./scene";
import type { UiEventOf } from "./ui-events";

/** A link is offered within this many metres of its sign's edge. */
const REACH_METRES = 3;

/** What scripts have changed about the map's signs, and the link of the sign that the player is at. */
export class SignChanges {
  readonly link = signal<string>();
  private readonly bySlot = new Map<string, UiEventOf<"sign">>();

  set(slot: string, change: UiEventOf<"sign"> | undefined): void {
    if (change) this.bySlot.set(slot, change);
    else this.bySlot.delete(slot);
  }

  of(sign: SignInfo): UiEventOf<"sign"> | undefined {
    return this.bySlot.get(`sign ${sign.name}`);
  }

  clearAll(): void {
    this.bySlot.clear();
  }

  follow(signs: SignInfo[], { x, y, z }: { x: number; y: number; z: number }): void {
    const gap = ({ at, size }: SignInfo): number => Math.hypot(at[0] - x, at[1] - y, at[2] - z) - Math.max(...size) / 2;
    const linkOf = (sign: SignInfo): string => this.of(sign)?.link ?? sign.link ?? "";
    const [nearest] = signs
      .filter((sign) => gap(sign) < REACH_METRES && URL.canParse(linkOf(sign)))
      .sort((a, b) => gap(a) - gap(b));
    this.link.value = nearest && linkOf(nearest);
  }
}
