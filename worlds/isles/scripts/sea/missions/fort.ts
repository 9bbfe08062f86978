// A siege: batter the wall down, then land and take the flag.
import { vec } from "holm";
import { spot, spots } from "../places";
import { ashore, type Mission } from "../run";

const BLOCK = { width: 2, height: 1.4 };
const WALL = { blocks: 9, rows: 5 };
/** The share of the wall that must fall. */
const BREACH = 0.45;

export const fort: Mission = {
  id: "fort",
  name: "Fort Folly",
  needs: 4,
  start: "fort_anchorage",
  briefing: "Knock the wall down, and take the flag behind it.",
  isGuarded: true,
  async play(run) {
    const keep = spot("fort_keep");
    for (const at of spots("fort_gun", 2)) run.spawn("shore_gun", at, { yaw: 180 });
    const wall = Array.from({ length: WALL.rows }, (_, row) =>
      Array.from({ length: WALL.blocks - (row % 2) }, (_, index) => {
        const along = (index + (row % 2) / 2 - (WALL.blocks - 1) / 2) * (BLOCK.width + 0.04);
        const laid = vec.add(keep, [along, row * BLOCK.height + 0.02, -4]);
        return { laid, block: run.spawn("block", laid, { yaw: 0 }) };
      }),
    ).flat();
    const flag = run.spawn("standard", vec.add(keep, [0, 0, 3]));
    const breach = (): number => wall.filter((it) => it.block.distanceTo(it.laid) > 1).length / wall.length / BREACH;
    const middle = vec.add(keep, [0, 3.5, -4]);
    run.view = () => ({
      objective: "Batter the wall with broadsides",
      bars: { Breach: Math.min(breach(), 1) },
      markers: { Wall: middle },
    });
    await run.until(() => breach() >= 1);
    run.tell("The wall is down!");
    run.view = (player) => ashore(player, "fort_beach", { objective: "Take the flag", markers: { Flag: flag } });
    await run.used(flag, "Take the flag");
  },
};
