import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { Gunnery } from "../../gunnery";
import { t } from "../../words/words";

const KILOMETRES_AN_HOUR = 3.6;

/** The speed of the player's vehicle. */
export class Speedometer {
  /** In km/h. It is undefined while the player is in no vehicle. */
  readonly speed = signal<number>();

  follow({ vehicle, carrierSpeed }: Gunnery): void {
    this.speed.value = vehicle ? Math.round(Math.abs(carrierSpeed) * KILOMETRES_AN_HOUR) : undefined;
  }
}

export function SpeedReadout({ speedometer }: { speedometer: Speedometer }): JSX.Element {
  const speed = speedometer.speed.value;
  return (
    <p id="speed" hidden={speed === undefined}>
      {speed !== undefined && t(`${speed} km/h`)}
    </p>
  );
}
