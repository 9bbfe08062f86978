// The lesson: steer through three gates, then sink three targets.
import { spot, spots } from "../places";
import { isAlive, type Mission, nearest } from "../run";

const LESSONS = [
  "Forward sets sail and back takes it in. Steer left and right, between the yellow buoys",
  "She turns best at speed. On to the next gate",
  "One more gate",
];

export const gull: Mission = {
  id: "gull",
  name: "Gull Rock",
  needs: 0,
  start: "gull_gate_1",
  briefing: "Learn to sail, and to shoot.",
  async play(run) {
    await run.sail(spot("port_anchorage"), spots("gull_gate", 3), (passed) => ({ objective: LESSONS[passed] }));
    const targets = spots("gull_target", 3).map((at) => run.spawn("target", at, { yaw: -90 }));
    run.view = (player) => ({
      objective: "Your guns fire to the sides. Look at a target, look up or down to lay the arc on it, and fire",
      counters: { Targets: `${targets.filter(isAlive).length} left` },
      markers: { Target: nearest(targets, player) },
    });
    await run.until(() => !targets.some(isAlive));
  },
};
