// Salvage against the clock: crates are heavy, and must be carried aboard one at a time.
import type { Entity, Player, Vector } from "holm";
import { clock, spots } from "../places";
import { type Mission, nearest } from "../run";
import { shipOf } from "../ships";

const CRATES = 3;
const TIDE_SECONDS = 240;
const LADEN = { speed: 3.4, run: 1.3 };
/** Someone who has moved further than this between two looks was not walking. */
const STRIDE_METRES = 14;

export const boneyard: Mission = {
  id: "boneyard",
  name: "The Boneyard",
  needs: 7,
  start: "boneyard_anchorage",
  briefing: "Carry three crates from the wrecks to your ship before the tide turns.",
  async play(run) {
    const [crates, bearers] = [[] as Entity[], new Map<Player, { from: Vector; last: Vector }>()];
    const turnOfTide = run.time + TIDE_SECONDS;
    let stowed = 0;
    const lay = (at: Vector): void => {
      const crate = run.spawn("cargo", at);
      crates.push(crate);
      void run
        .used(crate, "Lift the crate", (it) => !bearers.has(it) && !it.carrier)
        .then((player) => {
          crate.remove();
          bearers.set(player, { from: at, last: player.position });
          player.attach("cargo");
          player.setMovement(LADEN);
        });
    };
    const unburden = (player: Player): void => {
      bearers.delete(player);
      if (!player.exists) return;
      player.detach("cargo");
      player.setMovement();
    };
    spots("boneyard_cargo", 5).forEach(lay);
    run.finally(() => [...bearers.keys()].forEach(unburden));
    run.every(0.1, () => {
      for (const [player, load] of bearers) {
        const isDropped = !player.exists || player.distanceTo(load.last) > STRIDE_METRES;
        if (isDropped || player.carrier) unburden(player);
        else load.last = player.position;
        if (isDropped) lay(load.from);
        else if (player.carrier) stowed++;
        if (isDropped || player.carrier) run.tell(isDropped ? "A crate has to be carried all the way." : "Stowed!");
      }
      if (run.time > turnOfTide) run.fail("The tide has turned.");
    });
    run.view = (player) => {
      const counters = { Stowed: `${stowed} / ${CRATES}`, Tide: clock(turnOfTide - run.time) };
      if (bearers.has(player))
        return {
          objective: "Carry it to your ship, and climb aboard",
          counters,
          markers: { "Your ship": shipOf(player) },
        };
      return {
        objective: "Bring her in close, jump over the side and fetch a crate",
        counters,
        markers: { Crate: nearest(crates, player) },
      };
    };
    await run.until(() => stowed >= CRATES);
  },
};
