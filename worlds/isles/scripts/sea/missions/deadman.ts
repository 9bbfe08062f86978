// A treasure hunt by hot and cold, on an island that shoots back.
import { vec } from "holm";
import { flat, spot, spots } from "../places";
import { ashore, type Mission } from "../run";

/** The needle stirs from this far, and the chest is found from that. */
const [FEELING_METRES, FINDING_METRES] = [70, 3.5];

export const deadman: Mission = {
  id: "deadman",
  name: "Dead Man's Cay",
  needs: 1,
  start: "deadman_anchorage",
  briefing: "A dead man's chest lies buried under the shore guns.",
  isGuarded: true,
  async play(run) {
    for (const at of spots("deadman_gun", 3)) run.spawn("shore_gun", at, { yaw: 180 });
    const grave = vec.add(spot("deadman_chest"), vec.scale(vec.ahead(Math.random() * 360), 3));
    run.view = (player) => {
      if (player.carrier)
        return {
          objective: "Silence the guns or run under them, then jump ashore",
          markers: { Beach: spot("deadman_beach") },
        };
      const warmth = Math.max(1 - flat(player.position, grave) / FEELING_METRES, 0) ** 2;
      return { objective: "Hunt for the chest: the bar fills as you get warmer", bars: { Warmer: warmth } };
    };
    await run.until(() => run.players.some((it) => flat(it.position, grave) < FINDING_METRES));
    const chest = run.spawn("chest", [grave[0], grave[2]]);
    for (const player of run.players) player.effect("dust", chest);
    run.view = (player) => ashore(player, "deadman_beach", { objective: "Open the chest", markers: { Chest: chest } });
    await run.used(chest, "Open the chest");
  },
};
