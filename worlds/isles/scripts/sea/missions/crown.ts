// The flagship, under its own guns. At half its hull it calls for help.
import { vec } from "holm";
import { spot, spots } from "../places";
import { healthOf, isAlive, type Mission, nearest } from "../run";

export const crown: Mission = {
  id: "crown",
  name: "The Crown",
  needs: 12,
  start: "crown_lair",
  briefing: "The Pirate King is at home.",
  isGuarded: true,
  async play(run) {
    const lair = spot("crown_lair");
    for (const at of spots("crown_gun", 2)) run.spawn("shore_gun", at, { yaw: 90 });
    const king = run.spawn("flagship", lair, { yaw: 90, name: "The Pirate King" });
    king.tint = "#f2b632";
    run.view = () => ({
      objective: "Sink the flagship. She is slow to turn: cross her bow or her stern",
      bars: { Flagship: healthOf(king) },
      markers: { Enemy: king },
    });
    await run.until(() => healthOf(king) <= 0.5);

    run.tell("He has signalled for his guard!");
    const guard = [-110, 110].map((z) => run.spawn("cutter", vec.add(lair, [-30, 0, z])));
    for (const cutter of guard) cutter.follow("sloop", { within: 400 });
    run.view = (player) => ({
      objective: "Finish him",
      bars: { Flagship: healthOf(king) },
      markers: { Enemy: king, Guard: nearest(guard, player) },
    });
    await run.until(() => !isAlive(king));
  },
};
