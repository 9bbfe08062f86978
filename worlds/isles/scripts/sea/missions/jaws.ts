// Run a strait that is mined, between cliffs with guns on them.
import { map, vec } from "holm";
import { spot, spots } from "../places";
import type { Mission } from "../run";

const MINE_DAMAGE = 14;

export const jaws: Mission = {
  id: "jaws",
  name: "The Jaws",
  needs: 2,
  start: "jaws_gate_1",
  briefing: "Run the strait. The kegs in the water are mines.",
  isGuarded: true,
  async play(run) {
    const gates = spots("jaws_gate", 4);
    for (const at of spots("jaws_gun", 4)) run.spawn("shore_gun", at, { yaw: at[0] < gates[0][0] ? 110 : -110 });
    const mines = gates.slice(1).flatMap((gate, stretch) =>
      [0.35, 0.7].map((share, index) => {
        const along = vec.add(gates[stretch], vec.scale(vec.sub(gate, gates[stretch]), share));
        return run.spawn("mine", vec.add(along, [index === 0 ? 7 : -2, 0, 0]));
      }),
    );
    run.finally(
      map.onTouch("mine", (player, mine) => {
        if (!mines.includes(mine) || !mine.exists) return;
        for (const sailor of run.players) {
          sailor.effect("blast", mine);
          sailor.sound("cannon", { at: mine, pitch: 0.7 });
        }
        player.carrier?.damage(MINE_DAMAGE);
        mine.remove();
      }),
    );
    await run.sail(spot("gull_beach"), gates, (passed) => ({
      objective: "Run the strait, and keep off the mines",
      counters: { Gates: `${passed} / ${gates.length}` },
    }));
  },
};
