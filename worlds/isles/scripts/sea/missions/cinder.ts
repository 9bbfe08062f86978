// Carry a flame up a volcano that throws rocks. A hit puts it out.
import { after, map, type Player, type Vector, vec } from "holm";
import { spot, spots } from "../places";
import { ashore, type Mission } from "../run";

const BOMB = { every: 3, warning: 1.5, metres: 2.6 };
const SHELTER_METRES = 6;

export const cinder: Mission = {
  id: "cinder",
  name: "Mount Cinder",
  needs: 7,
  start: "cinder_anchorage",
  briefing: "Carry fire from the beach to three beacons, and mind the falling rocks.",
  async play(run) {
    const beacons = [spot("cinder_beach"), ...spots("cinder_beacon", 3)].map((at) => run.spawn("beacon", at));
    const bearers = new Set<Player>();
    const douse = (player: Player): void => {
      if (bearers.delete(player) && player.exists) player.detach("torch");
    };
    let lit = 1;
    beacons[0].attach("blaze");
    run.finally(() => [...bearers].forEach(douse));
    run.every(0.1, () => {
      for (const player of run.players) {
        if (player.carrier || player.isSwimming) douse(player);
        else if (!bearers.has(player) && beacons.slice(0, lit).some((it) => it.distanceTo(player) < 3)) {
          bearers.add(player);
          player.attach("torch");
        }
      }
    });

    const strike = (at: Vector): void => {
      for (const player of run.present) {
        player.effect("blast", at);
        player.sound("crumble", { at });
        if (player.distanceTo(at) > BOMB.metres) continue;
        player.knock([0, 7, 0]);
        if (bearers.has(player)) player.toast("Your flame is out!");
        douse(player);
      }
    };
    // Each is aimed at where someone will be if they keep on, so the way to dodge is to stop or swerve.
    run.every(BOMB.every, () => {
      for (const target of [...bearers].filter(
        (it) => it.exists && beacons.every((beacon) => beacon.distanceTo(it) > SHELTER_METRES),
      )) {
        const ahead = vec.add(target.position, vec.scale(target.velocity, BOMB.warning * (0.5 + Math.random())));
        const at = map.ray([ahead[0], 90, ahead[2]], [0, -1, 0], { kind: "block" })?.point;
        if (!at) continue;
        for (const player of run.players) {
          player.effect("ember", vec.add(at, [0, 30 * BOMB.warning, 0]), { to: at });
          player.effect("warning", at);
        }
        run.finally(after(BOMB.warning, () => strike(at)));
      }
    });

    run.view = (player) =>
      ashore(
        player,
        "cinder_beach",
        bearers.has(player)
          ? {
              objective: "Light the next beacon. Rocks fall where the ground glows",
              counters: { Beacons: `${lit - 1} / 3` },
              markers: { Beacon: beacons[lit] },
            }
          : { objective: "Take a flame from a lit beacon", markers: { Flame: beacons[lit - 1] } },
      );
    for (; lit < beacons.length; lit++) {
      await run.used(beacons[lit], "Light the beacon", (it) => bearers.has(it));
      beacons[lit].attach("blaze");
    }
  },
};
