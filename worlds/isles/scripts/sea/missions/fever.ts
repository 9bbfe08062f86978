// A hunt on foot, after quarry that runs.
import { map } from "holm";
import { spots } from "../places";
import { ashore, isAlive, type Mission, nearest } from "../run";

const CRABS_IN_A_GLADE = 2;

export const fever: Mission = {
  id: "fever",
  name: "Fever Isle",
  needs: 4,
  start: "fever_anchorage",
  briefing: "One of the crabs in the jungle has the skull. Catch them.",
  async play(run) {
    const crabs = spots("fever_glade", 3).flatMap((at) =>
      Array.from({ length: CRABS_IN_A_GLADE }, () => run.spawn("crab", [at[0], at[2]], { radius: 4 })),
    );
    run.finally(
      map.onTouch("crab", (player, crab) => {
        if (!crabs.includes(crab) || !crab.exists || player.carrier) return;
        player.effect("confetti", crab);
        player.sound("bell", { pitch: 1.5 });
        crab.remove();
        if (crabs.some(isAlive)) run.tell("Not that one!");
      }),
    );
    run.view = (player) =>
      ashore(player, "fever_beach", {
        objective: "Run the crabs down",
        counters: { Crabs: `${crabs.filter(isAlive).length} left` },
        markers: { Crab: nearest(crabs, player) },
      });
    await run.until(() => !crabs.some(isAlive));
  },
};
