// A raid by night, past watchmen who see only what is in front of them.
import { type Entity, map, type Player, vec } from "holm";
import { clock, spots } from "../places";
import { ashore, type Mission, nearest } from "../run";
import { returnToShip } from "../ships";

const NIGHT = { from: 18.3, until: 5.7 };
/** As `sky.day` in the map's file has it. */
const SECONDS_AN_HOUR = 20;
const SIGHT = { metres: 11, cosine: 0.6 };
/** For how long a watchman must see someone before he is sure. */
const SURE_SECONDS = 1.2;

export const hollow: Mission = {
  id: "hollow",
  name: "Smugglers' Hollow",
  needs: 7,
  start: "hollow_anchorage",
  briefing: "Lay powder at three stores by night, unseen.",
  async play(run) {
    const isNight = (): boolean => map.hour > NIGHT.from || map.hour < NIGHT.until;
    run.view = () => ({
      objective: "Wait for dark, or take another island meanwhile",
      counters: { Nightfall: clock((NIGHT.from - map.hour) * SECONDS_AN_HOUR) },
    });
    await run.until(isNight);

    const posts = spots("hollow_watch", 4);
    const watch = [posts, [...posts].reverse()].map((round) => {
      const watchman = run.spawn("watchman", round[0]);
      watchman.tint = "#8a2f2a";
      watchman.attach("torch");
      watchman.patrol([...round, round[2], round[1]], { pause: 2 });
      return watchman;
    });
    let alarm = 0;
    run.every(0.1, () => {
      const seers = watch.filter((it) => run.present.some((player) => sees(it, player)));
      for (const watchman of watch) watchman.label = seers.includes(watchman) ? "Who's there?" : undefined;
      alarm = Math.max(alarm + (seers.length > 0 ? 0.1 / SURE_SECONDS : -0.02), 0);
      if (alarm < 1) return;
      for (const player of run.players) if (!player.carrier) returnToShip(player);
      run.fail("The watch saw you.");
    });

    const kegs = spots("hollow_store", 3).map((at) => run.spawn("keg", at));
    run.view = (player) =>
      ashore(player, "hollow_beach", {
        objective: "Light the kegs, and keep behind the watchmen",
        bars: { Alarm: Math.min(alarm, 1) },
        markers: {
          Keg: nearest(
            kegs.filter((it) => it.prompt),
            player,
          ),
        },
      });
    await Promise.all(
      kegs.map(async (keg) => {
        await run.used(keg, "Light the fuse");
        keg.attach("torch");
      }),
    );
    for (const player of run.players) {
      for (const keg of kegs) player.effect("blast", keg);
      player.sound("cannon", { pitch: 0.6 });
    }
  },
};

function sees(watchman: Entity, player: Player): boolean {
  const [eyes, head] = [watchman, player].map((it) => vec.add(it.position, [0, 1.5, 0]));
  const [way, ahead] = [vec.direction(eyes, head), vec.ahead(watchman.yaw)];
  const metres = vec.distance(eyes, head);
  if (metres > SIGHT.metres || way[0] * ahead[0] + way[2] * ahead[2] < SIGHT.cosine) return false;
  return !map.ray(eyes, way, { reach: metres, kind: "block" });
}
