// Hold a harbour against three waves, from its battery or from your ship.
import type { Entity } from "holm";
import { clock, spot, spots } from "../places";
import { healthOf, isAlive, type Mission, nearest } from "../run";

/** For each wave, the bearings that its cutters come from. */
const WAVES = [[1], [0, 2], [0, 1, 2]];
const WARNING_SECONDS = 25;

export const haven: Mission = {
  id: "haven",
  name: "Last Haven",
  needs: 10,
  start: "haven_village",
  briefing: "Raiders are coming. Hold the harbour.",
  async play(run) {
    const village = run.spawn("village", spot("haven_village"), { name: "Harbour" });
    village.onDeath(() => run.fail("The harbour has fallen."));
    const battery = run.spawn("battery", spot("haven_battery"), { yaw: 180 });
    const alarm = run.time + WARNING_SECONDS;
    run.view = () => ({
      objective: "Man the battery on the point, or meet them in your ship",
      counters: { Raiders: clock(alarm - run.time) },
      markers: { Battery: battery },
    });
    await run.until(() => run.time > alarm || battery.crew.length > 0);

    const approaches = spots("haven_raid", 3);
    for (const [wave, bearings] of WAVES.entries()) {
      const cutters: Entity[] = bearings.map((bearing) => run.spawn("cutter", approaches[bearing], { yaw: 0 }));
      for (const cutter of cutters) cutter.follow(village, { within: 400, distance: 50 });
      run.tell(`Wave ${wave + 1} of ${WAVES.length}`);
      run.view = (player) => ({
        objective: "Sink the raiders",
        bars: { Harbour: healthOf(village) },
        markers: { Enemy: nearest(cutters, player), Battery: player.carrier === battery ? undefined : battery },
      });
      await run.until(() => !cutters.some(isAlive));
    }
  },
};
