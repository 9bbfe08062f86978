// A ball and a kart for anyone to play with. Each goes back to its place once it has been left.
import { type Entity, every, map, type Vector } from "holm";

/** A toy goes home after so many seconds with nobody near, or lying still beside someone who does nothing with it. */
const PATIENCE = { alone: 20, still: 120 };
const NEAR_METRES = 8;

keep(map.spawn("ball", [4.4, 9]));
keep(map.spawn("kart", [7.4, 11.5], { yaw: -70 }));

function keep(toy: Entity): void {
  const { position: home, yaw } = toy;
  let last: Vector = home;
  let [aloneSeconds, stillSeconds] = [0, 0];
  every(1, () => {
    const isHome = toy.distanceTo(home) < 0.5 && toy.crew.length === 0;
    aloneSeconds = isHome || map.nearby(toy, NEAR_METRES, "player").length > 0 ? 0 : aloneSeconds + 1;
    stillSeconds = isHome || toy.distanceTo(last) > 0.5 ? 0 : stillSeconds + 1;
    last = toy.position;
    if (aloneSeconds < PATIENCE.alone && stillSeconds < PATIENCE.still) return;
    for (const driver of toy.crew) driver.teleport(toy);
    map.effect("confetti", toy);
    toy.teleport(home, { yaw });
  });
}
