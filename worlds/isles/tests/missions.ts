// How each mission is won. Each sets out from open water, at the helm.
import type { Vector } from "holm";
import { flat, type Sailor, type Spot } from "./seamanship";

type Area = Parameters<Sailor["player"]["area"]>[0];

function beside({ player }: Sailor, area: Area, x: number, z: number): Spot {
  const at = player.area(area);
  return [at[0] + x, at[2] + z];
}

async function land(sailor: Sailor, island: string, metres = 28): Promise<void> {
  const beach = `${island}_beach` as Area;
  await sailor.sail(beside(sailor, `${island}_anchorage` as Area, 0, -15));
  await sailor.anchor(beside(sailor, beach, 0, -metres), 10);
  await sailor.jumpOverboard(sailor.player.area(beach));
}

async function use({ player }: Sailor, at: Vector): Promise<void> {
  await player.walkTo([at[0], at[2]], { run: true, within: 1.6 });
  await player.interact();
}

export const MISSIONS: Record<string, (sailor: Sailor) => Promise<void>> = {
  async gull(sailor) {
    await sailor.sail(beside(sailor, "gull_gate_1", -20, -90));
    await sailor.gates();
    await sailor.fight(
      () => sailor.enemy("target"),
      () => sailor.has("gull"),
      30,
    );
  },

  async deadman(sailor) {
    const { player, world } = sailor;
    await land(sailor, "deadman");
    await player.walkTo(player.area("deadman_chest"), { run: true });
    await world.until(() => player.entities("chest")[0]);
    await use(sailor, player.entities("chest")[0].position);
  },

  async jaws(sailor) {
    await sailor.sail(beside(sailor, "jaws_gate_1", 0, -70));
    await sailor.gates();
  },

  async halo(sailor) {
    await sailor.sail(beside(sailor, "halo_gate_1", -130, 0), beside(sailor, "halo_gate_1", -60, 0));
    await sailor.world.until(() => sailor.player.screen.markers.Gate);
    await sailor.gates();
  },

  async stack(sailor) {
    await sailor.sail(beside(sailor, "stack_ring", 0, 130));
    await sailor.fight(
      () => sailor.enemy("raider"),
      () => sailor.has("stack"),
    );
  },

  async pilgrim(sailor) {
    await sailor.sail(beside(sailor, "pilgrim_route_1", -30, -20));
    await sailor.fight(
      () => sailor.enemy("cutter"),
      () => sailor.has("pilgrim"),
      40,
    );
  },

  async fort(sailor) {
    const { player } = sailor;
    await sailor.anchor(beside(sailor, "fort_keep", 10, -75), 10);
    await sailor.bombard(
      () => sailor.enemy("shore_gun"),
      () => !sailor.enemy("shore_gun"),
    );
    const highest = () => player.entities("block").sort((a, b) => b.position[1] - a.position[1])[8];
    await sailor.bombard(highest, () => !player.screen.markers.Wall);
    await land(sailor, "fort");
    await use(sailor, player.entities("standard")[0].position);
  },

  async fever(sailor) {
    const { player } = sailor;
    await land(sailor, "fever");
    for (let crab = sailor.enemy("crab"); crab; crab = sailor.enemy("crab")) {
      await player.walkTo(crab, { run: true, within: 3 }).catch(() => {});
      // It is drawn a little behind where it is, so the pounce goes through it.
      player.steer({ forward: 1, run: true });
      for (let looks = 0; looks < 20 && crab.exists; looks++) {
        player.lookAt([crab.position[0] + crab.velocity[0] * 0.3, crab.position[2] + crab.velocity[2] * 0.3]);
        await sailor.world.wait(0.1);
      }
    }
  },

  async hollow(sailor) {
    const { player, world } = sailor;
    await sailor.anchor(player.area("hollow_anchorage"), 10);
    await world.until(() => !player.screen.counters.Nightfall, { seconds: 400 });
    await sailor.anchor(beside(sailor, "hollow_beach", 0, -25), 10);
    await sailor.jumpOverboard(player.area("hollow_beach"));
    for (const keg of player.entities("keg")) {
      const isClear = () =>
        player
          .entities("watchman")
          .every((it) => flat(it.position, keg.position) > 19 && flat(it.position, player.position) > 12);
      await world.until(isClear, { seconds: 120 });
      await use(sailor, keg.position);
      if (!sailor.has("hollow")) await player.walkTo(player.area("hollow_beach"), { run: true });
    }
  },

  async boneyard(sailor) {
    const { player, world } = sailor;
    await sailor.sail(player.area("boneyard_anchorage"));
    await sailor.anchor(beside(sailor, "boneyard_beach", 0, -22), 8);
    const { ship } = sailor;
    while (!sailor.has("boneyard")) {
      await sailor.jumpOverboard(player.area("boneyard_beach"));
      await use(sailor, player.entities("cargo")[0].position);
      await world.until(() => player.items.includes("cargo"));
      await player.walkTo(player.area("boneyard_beach"), { run: true, within: 2 });
      await sailor.swim(ship.position, 6);
      await player.interact();
      await world.wait(1);
    }
  },

  async cinder(sailor) {
    const { player, world } = sailor;
    await land(sailor, "cinder");
    while (!sailor.has("cinder")) {
      await world.wait(0.6);
      const { Flame, Beacon } = player.screen.markers;
      const goal = Beacon ?? Flame;
      if (!goal) continue;
      const warnings = () => player.screen.effects.filter((it) => it === "warning").length;
      const [before, walking] = [warnings(), player.walkTo([goal[0], goal[2]], { run: true, within: 1.6 })];
      let isThere = false;
      void walking.then(
        () => {
          isThere = true;
        },
        () => {},
      );
      await world.until(() => isThere || warnings() > before, { seconds: 120 });
      // The rock is aimed ahead, so the way to dodge it is to stop.
      player.steer();
      if (!isThere) await world.wait(0.8);
      if (Beacon && player.items.includes("torch") && flat(player.position, goal) < 2) await player.interact();
    }
  },

  async haven(sailor) {
    const { player, world } = sailor;
    await sailor.sail(player.area("haven_anchorage"));
    await sailor.anchor(beside(sailor, "haven_beach", 0, -20), 10);
    await sailor.jumpOverboard(player.area("haven_beach"));
    await use(sailor, player.entities("battery")[0].position);
    await world.until(() => player.post === "guns");
    await sailor.bombard(
      () => sailor.enemy("cutter"),
      () => sailor.has("haven"),
    );
  },

  async crown(sailor) {
    await sailor.sail(beside(sailor, "crown_lair", 60, -140));
    await sailor.fight(
      () => sailor.enemy("cutter") ?? sailor.enemy("flagship"),
      () => sailor.has("crown"),
      90,
    );
  },
};
