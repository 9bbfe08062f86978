// The map's script: flocks, the pen and levels. Each party has its own copy, with its own variables.
import { type Entity, every, map, type Party, wait } from "holm";
import { flockSize, REACH, WORTH } from "./rules";
import { showPurse } from "./shop";

const pen = map.area("pen");

map.onJoin((player) => {
  // The first to arrive brings the first flock.
  if (map.entities("sheep").length === 0) releaseFlock(player.party);
  showPurse(player.party);
});

// A sheep flees one threat at a time, so keep telling it which is pressing hardest.
every(0.2, () => {
  const herders = [...map.players, ...map.entities("dog")];
  for (const sheep of looseSheep()) {
    const room = (herder: Entity) => sheep.distanceTo(herder) - reachOf(herder);
    const [threat] = herders.sort((a, b) => room(a) - room(b));
    if (!threat) continue;
    sheep.flee(threat, { within: reachOf(threat) });
    if (room(threat) < 0 && Math.random() < 0.04) map.sound("baa", { at: sheep, pitch: 0.85 + Math.random() * 0.4 });
  }
});

// Point the way to any sheep that has strayed off the screen.
every(1, () => {
  for (const player of map.players) {
    const nearest = map.nearby(player, 200, "sheep").find((it) => !it.fields.penned);
    player.marker("Sheep", nearest && nearest.distanceTo(player) > 12 ? nearest : undefined);
  }
});

pen.onEnter("sheep", async (sheep) => {
  const party = map.players[0]?.party;
  if (!party || sheep.fields.penned) return;
  sheep.fields.penned = true;
  sheep.stop();
  sheep.walkTo([Math.random() * 5 - 2, pen.position[2] + Math.random() * 2]);
  map.effect("sparkle", sheep);
  map.sound("coin", { at: sheep });
  showProgress();

  // Read these before the `await`: another sheep may come in meanwhile.
  const [worth, wasLast] = [sheep.fields.worth, looseSheep().length === 0];
  await party.update((data) => {
    data.coins += worth;
    if (wasLast) data.level += 1;
  });
  showPurse(party);
  if (!wasLast) return;

  map.toast("All safely in! Here comes a bigger flock.");
  for (const player of map.players) player.play("cheer");
  await wait(4);
  releaseFlock(party);
});

function releaseFlock(party: Party): void {
  const { level } = party.data;
  for (const sheep of map.entities("sheep")) sheep.remove();
  for (let count = 1; count <= flockSize(level); count++) {
    // Each flock is more scattered than the last.
    const sheep = map.spawn("sheep", [0, -1], { radius: Math.min(2 + level * 1.5, 9) });
    // Every fifth is golden: quicker, and worth more.
    const isGolden = count % 5 === 0;
    sheep.fields.worth = isGolden ? WORTH.golden : WORTH.white;
    if (isGolden) {
      sheep.tint = "#ffc83d";
      sheep.setMovement({ speed: 1.7 });
    }
  }
  map.counter("Level", level);
  map.marker("Pen", pen, { colour: "#ffd84d" });
  showProgress();
}

function showProgress(): void {
  const [all, loose] = [map.entities("sheep").length, looseSheep().length];
  map.bar("Penned", all - loose, { max: all, colour: "#ffd84d" });
  map.objective(loose > 0 ? `Drive ${loose} sheep into the pen` : "Spend your coins at Meg's stall");
}

function looseSheep(): Entity<"sheep">[] {
  return map.entities("sheep").filter((it) => !it.fields.penned);
}

function reachOf(herder: Entity): number {
  if (!herder.isPlayer()) return REACH.dog;
  return herder.data.owns.crook ? REACH.crook : REACH.hands;
}
