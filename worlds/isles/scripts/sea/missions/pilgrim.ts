// Escort a slow, unarmed ship through two ambushes.
import { type Entity, vec } from "holm";
import { spots } from "../places";
import { healthOf, isAlive, type Mission, nearest } from "../run";

const HAILING_METRES = 60;
/** Where cutters lie in wait on each leg, from its end. */
const AMBUSHES = [
  [[-110, 0, 40]],
  [
    [120, 0, 20],
    [-130, 0, 50],
  ],
  [],
] as const;

export const pilgrim: Mission = {
  id: "pilgrim",
  name: "Pilgrim's Rest",
  needs: 4,
  start: "pilgrim_route_1",
  briefing: "See the pilgrims safely to their shrine.",
  async play(run) {
    const [first, ...legs] = spots("pilgrim_route", 4);
    const pilgrims = run.spawn("merchant", first, { yaw: -30, name: "Pilgrims" });
    pilgrims.onDeath(() => run.fail("The pilgrims were sunk."));
    run.view = () => ({ objective: "Come alongside the pilgrims", markers: { Pilgrims: pilgrims } });
    await run.until(() => run.ships.some((ship) => ship.distanceTo(pilgrims) < HAILING_METRES));

    const cutters: Entity[] = [];
    run.view = (player) => ({
      objective: cutters.some(isAlive)
        ? "Sink the cutters before they sink the pilgrims"
        : "Keep close to the pilgrims",
      bars: { Pilgrims: healthOf(pilgrims) },
      markers: { Pilgrims: pilgrims, Enemy: nearest(cutters, player) },
    });
    for (const [leg, stop] of legs.entries()) {
      for (const offset of AMBUSHES[leg]) {
        const cutter = run.spawn("cutter", vec.add(stop, offset));
        cutter.follow(pilgrims, { within: 400 });
        cutters.push(cutter);
      }
      if (AMBUSHES[leg].length > 0) run.tell("Sail ho!");
      await pilgrims.walkTo(stop);
    }
    await run.until(() => !cutters.some(isAlive));
  },
};
