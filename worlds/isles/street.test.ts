import { expect, type TestPlayer, type TestWorld, test } from "holm/test";

/** Jumps, steering right for a while, and waits to land. */
async function leap(world: TestWorld, player: TestPlayer, seconds: number): Promise<number> {
  player.steer({ forward: seconds > 0 ? 1 : 0 });
  player.jump();
  await world.wait(seconds);
  player.steer();
  await world.wait(1);
  return player.position[1];
}

async function talk(player: TestPlayer, kind: "child" | "fishmonger" | "harbour_master"): Promise<string | undefined> {
  await player.walkTo(player.entities(kind)[0], { within: 0.8, run: true });
  await player.interact();
  return player.screen.dialogue?.text;
}

test("a portal joins the meadow to the street, and the gate leads back", async (world) => {
  const ann = await world.join("Ann");
  await ann.walkTo(ann.portal("street"));
  expect([ann.map, ann.position[2], ann.yaw]).toEqual(["street", 0, 90]);
  await ann.walkTo(ann.portal("meadow"));
  expect(ann.map).toBe("meadow");
});

test("a newcomer is shown the way to the pier, except during Pip's errand", async (world) => {
  const [ann, bob] = [await world.join("Ann"), await world.join("Bob", { map: "street" })];
  await ann.walkTo(ann.portal("street"));
  await world.until(() => ann.screen.objective?.includes("pier"));
  await ann.walkTo([ann.screen.markers.Pier[0], 0], { run: true });
  await world.until(() => ann.map === "sea");

  await talk(bob, "child");
  await bob.choose("I'll get it");
  expect(bob.screen.objective).toContain("kite");
  expect(bob.screen.markers).toEqual({});
});

test("the townsfolk talk, and the harbour master stops to do so", async (world) => {
  const ann = await world.join("Ann", { map: "street" });
  expect(await talk(ann, "fishmonger")).toContain("Morning, Ann");
  await ann.choose("Just looking");
  expect(await talk(ann, "harbour_master")).toContain("Thirteen islands");
  await world.wait(1);
  const [master] = ann.entities("harbour_master");
  const [stood] = master.position;
  await world.wait(10);
  expect(master.position[0]).toBeCloseTo(stood, 1);
  await ann.choose("Good day");
  await world.until(() => Math.abs(master.position[0] - stood) > 1);
});

test("Pip's kite can be reached by jumping, and only its seeker sees it", async (world) => {
  const [ann, bob] = [await world.join("Ann", { map: "street" }), await world.join("Bob", { map: "street" })];
  await talk(ann, "child");
  await ann.choose("I'll get it");
  expect([ann.entities("kite").length, bob.entities("kite").length]).toEqual([1, 0]);

  await ann.walkTo([-3.1, 0], { within: 0.2 });
  await world.wait(0.5);
  expect(await leap(world, ann, 0)).toBeCloseTo(0.9, 1);
  expect(await leap(world, ann, 0)).toBeCloseTo(1.8, 1);
  expect(await leap(world, ann, 0.5)).toBeCloseTo(2.72, 1);
  await ann.walkTo([2, 2.72], { within: 0.2 });
  expect(await leap(world, ann, 0.5)).toBeCloseTo(3.64, 1);
  await ann.walkTo([5.2, 3.64]);
  await world.until(() => ann.data.kite === "found");

  ann.steer({ right: 1 });
  await world.until(() => ann.position[1] < 0.01);
  expect(await talk(ann, "child")).toContain("My kite!");
  expect([ann.data.kite, Object.keys(ann.screen.markers)]).toEqual(["home", ["Pier"]]);
});
