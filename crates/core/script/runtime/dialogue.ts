import type * as api from "holm";
import { number, optional, options, refuse, text } from "./checks";
import { Entity } from "./entity";
import { point, vec } from "./places";
import type { Player } from "./player";
import { Wait } from "./promises";
import { every } from "./timers";

const MOST_CHOICES = 12;
export const WALKING_OFF_METRES = 5;
/** What a player has last used counts as whoever is speaking, if it is this near. */
const SPEAKER_METRES = 6;
const WATCH_SECONDS = 0.2;

let count = 0;

/**
 * Calls `leave` once a player is `metres` further from a place than they were at first, or from where they were if there is no
 * place. The first look is a moment from now, since the same handler may yet teleport them. Being carried is not walking.
 */
export function onWalkingOff(
  player: Player,
  from: api.Place | undefined,
  metres: number,
  leave: () => void,
): api.Cancel {
  let anchor: { place: api.Place; distance: number } | undefined;
  const stop = every(WATCH_SECONDS, () => {
    if (!player.exists) return stop();
    if (anchor?.place instanceof Entity && !anchor.place.exists) anchor = undefined;
    if (!anchor || (player.carrier && !from)) {
      const place = from && !(from instanceof Entity && !from.exists) ? from : player.position;
      anchor = { place, distance: player.distanceTo(place) };
    }
    if (vec.distance(player.position, point(anchor.place)) <= anchor.distance + metres) return;
    stop();
    leave();
  });
  return stop;
}

/** The one dialogue that a player may have open. */
export class Dialogue {
  /** What they last interacted with. */
  lastUsed: Entity | undefined;
  #open: { id: number; choices: string[]; wait: Wait<string | undefined>; stopWatching?: api.Cancel } | undefined;

  constructor(private readonly player: Player) {}

  ask(words: string, offered: string[], given: api.AskOptions | undefined): Promise<string | undefined> {
    if (!Array.isArray(offered) || offered.length > MOST_CHOICES) refuse("the choices", "a list of up to 12", offered);
    const { speaker: named, within = WALKING_OFF_METRES } = options(given, "speaker", "within");
    const speaker = optional(named, (it) => text(it, "the speaker", 100));
    const metres = within === Number.POSITIVE_INFINITY ? undefined : number(within, "`within`", 0);
    const [id, choices] = [++count, offered.map((it) => text(it, "a choice", 200))];
    const { player, lastUsed } = this;
    player.screen.keep("dialogue", { type: "dialogue", id, speaker, text: text(words, "a dialogue"), choices });
    this.end();
    const [wait, close] = [Wait.ofHandler<string | undefined>(true), (): void => this.hear(id, -1)];
    const from = lastUsed?.exists && player.distanceTo(lastUsed) < SPEAKER_METRES ? lastUsed : undefined;
    const stopWatching = optional(metres, (it) => onWalkingOff(player, from, it, close));
    this.#open = { id, choices: [...offered], wait, stopWatching };
    wait.onEnd = close;
    return wait.promise;
  }

  hear(id: number, index: number): void {
    if (this.#open?.id !== id) return;
    this.player.screen.keep("dialogue", undefined);
    this.end(index);
  }

  end(index = -1): void {
    this.#open?.stopWatching?.();
    this.#open?.wait.succeedSoon(this.#open.choices[index], this.player);
    this.#open = undefined;
  }
}
