// A damaged sloop springs leaks, and whoever patches one on deck wins some of its hull back. Left alone, they do no harm.
import { type Entity, map, type Vector } from "holm";
import type { Sloop } from "./ships";

/** These are places on the deck, clear of the helm so that its prompt is not hidden. */
const PLACES: Vector[] = [
  [0.9, 1.3, -0.6],
  [-0.9, 1.3, 3],
];
/** A patch mends this share of the hull, and there is a leak for each such share that is missing. */
const PATCH = 0.15;
const SECONDS_BETWEEN = 10;

interface Damage {
  /** In the order of `PLACES`. */
  leaks: (Entity | undefined)[];
  nextAt: number;
}

const damaged = new Map<Entity, Damage>();

export function tendLeaks(sloop: Sloop): void {
  const { share } = sloop.outfit;
  if (share === 0 || share === 1) removeLeaks(sloop);
  else if (share <= 1 - PATCH) spring(sloop);
}

export function removeLeaks({ ship }: Sloop): void {
  for (const leak of damaged.get(ship)?.leaks ?? []) if (leak?.exists) leak.remove();
  damaged.delete(ship);
}

function spring({ ship, owner, outfit }: Sloop): void {
  const damage = damaged.get(ship) ?? { leaks: [], nextAt: 0 };
  const due = Math.floor((1 - outfit.share) / PATCH + 1e-6);
  const place = PLACES.findIndex((_, index) => !damage.leaks[index]?.exists);
  if (place < 0 || map.time < damage.nextAt || damage.leaks.filter((it) => it?.exists).length >= due) return;
  if (!damaged.has(ship))
    for (const sailor of ship.crew)
      sailor.toast("A leak! Walk the deck and patch it to mend the hull.", { seconds: 5 });
  const leak = map.spawn("leak", ship.position, { owner, audience: "party" });
  leak.attachTo(ship, { offset: PLACES[place] });
  [damage.leaks[place], damage.nextAt] = [leak, map.time + SECONDS_BETWEEN];
  damaged.set(ship, damage);
}

map.onInteract("leak", (player, leak) => {
  const ship = leak.exists ? leak.parent : undefined;
  if (!ship || ship.isDead || player.carrier !== ship) return;
  ship.health += ship.maxHealth * PATCH;
  for (const sailor of ship.crew) {
    sailor.effect("splinters", leak);
    sailor.sound("splinter", { pitch: 1.5 });
  }
  leak.remove();
});
