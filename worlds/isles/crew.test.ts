import { expect, test } from "holm/test";
import { Sailor } from "./tests/seamanship";
import { embark } from "./tests/voyage";

test("“To ship” never takes a friend off a friend's ship, and the logbook does", async (world) => {
  const ann = await embark(world, "Ann");
  await ann.anchor([20, 150]);
  const bob = new Sailor(world, await world.join("Bob", { friend: ann.player }));
  const toShip = async (): Promise<unknown[]> => {
    await world.wait(1.1);
    await bob.player.press("ship");
    return [bob.ship.id, bob.player.post];
  };
  expect([await toShip(), await toShip()]).toEqual(Array(2).fill([ann.ship.id, "guns"]));
  await bob.jumpOverboard([45, 0, 150]);
  expect(await toShip()).toEqual([ann.ship.id, "guns"]);
  await ann.player.interact();
  expect(await toShip()).toEqual([ann.ship.id, "helm"]);

  await bob.player.press("logbook");
  await bob.player.click("Take my own sloop");
  expect([bob.ship.id === ann.ship.id, bob.player.post]).toEqual([false, "helm"]);
  await bob.player.press("logbook");
  await bob.player.click("Sail with Ann");
  expect([bob.ship.id, bob.player.post]).toEqual([ann.ship.id, "guns"]);
});

test("strangers on the quay are told to invite each other, and are then offered one ship", async (world) => {
  const ann = await world.join("Ann", { map: "sea" });
  await world.wait(2);
  expect(ann.screen.objective).not.toContain("Invite");
  const bob = await world.join("Bob", { map: "sea" });
  await world.until(() => [ann, bob].every((it) => it.screen.objective?.includes("“Invite”")), { seconds: 3 });

  await bob.joinParty(ann);
  await world.until(() => bob.screen.dialogue?.text.includes("share one ship"), { seconds: 3 });
  expect(ann.screen.toasts.join()).toContain("You and Bob can share one ship");
  await bob.choose("Sail with Ann");
  await ann.press("ship");
  expect([ann.post, bob.post, bob.carrier?.id]).toEqual(["helm", "guns", ann.carrier?.id]);
  await world.wait(1);
  expect(ann.screen.objective).not.toContain("Invite");
  expect(ann.entities("sloop")).toHaveLength(1);
});

test("a friend who follows a link to the quay is offered one ship, and can refuse it", async (world) => {
  const ann = await world.join("Ann", { map: "sea" });
  const bob = await world.join("Bob", { friend: ann });
  await world.until(() => bob.screen.dialogue, { seconds: 3 });
  await bob.choose("Take my own sloop");
  for (const player of [ann, bob]) await player.press("ship");
  await world.wait(3);
  expect([ann.post, bob.post, bob.screen.dialogue]).toEqual(["helm", "helm", undefined]);
});
