// A duel with one ship, which runs when it is beaten.
import { spot } from "../places";
import { healthOf, isAlive, type Mission } from "../run";

export const stack: Mission = {
  id: "stack",
  name: "The Stack",
  needs: 2,
  start: "stack_ring",
  briefing: "Black Meg has called you out.",
  isGuarded: true,
  async play(run) {
    const meg = run.spawn("raider", spot("stack_ring"), { name: "Black Meg" });
    meg.tint = "#26222a";
    run.view = () => ({
      objective:
        healthOf(meg) < 0.25
          ? "She is running! Chase her down"
          : "Sink Black Meg. Her guns cannot point ahead or astern",
      bars: { "Black Meg": healthOf(meg) },
      markers: { Enemy: meg },
    });
    // Holed, she is slow, and cannot lead a ship far from the island.
    meg.onHit(() => healthOf(meg) < 0.25 && meg.setMovement({ speed: 5 }));
    await run.until(() => !isAlive(meg));
  },
};
