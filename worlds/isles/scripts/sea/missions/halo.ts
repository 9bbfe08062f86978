// A race through the lagoon and round the reef.
import { vec } from "holm";
import { flat, spots } from "../places";
import type { Mission } from "../run";

/** The start line is this far before the first gate. */
const RUN_UP_METRES = 60;

export const halo: Mission = {
  id: "halo",
  name: "Halo Atoll",
  needs: 2,
  start: "halo_gate_1",
  briefing: "Quick Sal will race you through the lagoon.",
  async play(run) {
    const gates = spots("halo_gate", 7);
    const line = vec.add(gates[0], [-RUN_UP_METRES, 0, 0]);
    const rival = run.spawn("rival", vec.add(line, [8, 0, -12]), { yaw: 90, name: "Quick Sal" });
    rival.tint = "#a565d6";
    run.view = () => ({ objective: "Draw level with Quick Sal, and the race is on", markers: { Start: line } });
    await run.until(() => run.ships.some((ship) => flat(ship.position, line) < 22));
    run.tell("Go!");
    let rivalPassed = 0;
    void (async (): Promise<void> => {
      for (const gate of gates) {
        await rival.walkTo(gate);
        rivalPassed++;
      }
      run.fail("Quick Sal won.");
    })();
    await run.sail(line, gates, (passed) => ({
      objective: "Beat Quick Sal through every gate",
      counters: { You: `${passed} / ${gates.length}`, Sal: `${rivalPassed} / ${gates.length}` },
    }));
  },
};
