import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Health } from "../../generated/core";
import { settings } from "../../settings";
import { t } from "../../words/words";

const FLASH_MS = 600;

/** The player's own health. */
export class OwnHealth {
  /** Undefined if the player's kind has no health. */
  readonly left = signal<number>();
  readonly most = signal(1);
  /** Counts the losses of health, each of which flashes the screen. */
  readonly hits = signal(0);

  show(health: Health | undefined): void {
    if (health && health.left < (this.left.value ?? 0)) this.hits.value++;
    this.left.value = health?.left;
    this.most.value = health?.most ?? 1;
  }
}

export function HealthBar({ health }: { health: OwnHealth }): JSX.Element {
  const left = health.left.value;
  return (
    <progress
      id="health"
      aria-label={t("Health")}
      max={health.most.value}
      value={left ?? 0}
      hidden={left === undefined}
    />
  );
}

export function DamageOverlay({ health }: { health: OwnHealth }): JSX.Element {
  const overlay = useRef<HTMLDivElement>(null);
  const hits = health.hits.value;
  useLayoutEffect(() => {
    if (hits > 0 && !settings.reducesMotion) overlay.current?.animate({ opacity: [1, 0] }, FLASH_MS);
  }, [hits]);
  return <div ref={overlay} id="hurt" class={health.left.value === 0 ? "dead" : undefined} />;
}
