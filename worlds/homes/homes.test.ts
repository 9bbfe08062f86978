import { expect, type Seen, type TestPlayer, type TestWorld, test } from "holm/test";
import { COLOURS, DAILY_GIFT, FLOWER_PRICE, HOMES_PER_PAGE, REGROW_SECONDS } from "./scripts/rules";

async function joinAtHome(world: TestWorld, name: string): Promise<TestPlayer> {
  const player = await world.join(name);
  await player.click("Home");
  await world.until(() => player.screen.panels.guests);
  return player;
}

async function buy(player: TestPlayer, label: string): Promise<void> {
  await player.click("Catalogue");
  await player.click(label);
}

async function choose(player: TestPlayer, piece: Seen): Promise<void> {
  player.pointAt(piece);
  await player.press("choose");
}

async function visit(world: TestWorld, player: TestPlayer, owner: string): Promise<void> {
  await player.click("Directory");
  await player.click("Visit", { beside: owner });
  await world.until(() => player.screen.objective?.startsWith(`Welcome to ${owner}'s home`));
}

function spot({ position: [x, , z] }: Seen): number[] {
  return [x, z];
}

test("flowers sell for coins, and grow again", async (world) => {
  const ann = await world.join("Ann");
  const flowers = ann.entities("flower").length;
  for (let picked = 0; picked < 2; picked++) {
    await ann.walkTo(ann.entities("flower")[0]);
    await ann.interact();
    await world.wait(0.5);
  }
  expect(ann.entities("flower")).toHaveLength(flowers - 2);
  await ann.walkTo(ann.entities("florist")[0]);
  await ann.interact();
  await ann.interact();
  expect(ann.data).toMatchObject({ coins: 30 + 2 * FLOWER_PRICE, flowers: 0 });
  await world.until(() => ann.entities("flower").length === flowers, { seconds: REGROW_SECONDS });
});

test("there is one gift a day", async (world) => {
  const ann = await world.join("Ann");
  await ann.walkTo(await world.until(() => ann.screen.markers["Daily gift"]), { within: 1.5 });
  await ann.interact();
  await ann.interact();
  expect(ann.data.coins).toBe(30 + DAILY_GIFT);
  expect(ann.screen.markers).toEqual({});
  world.skip({ days: 1 });
  await ann.interact();
  expect(ann.data.coins).toBe(30 + 2 * DAILY_GIFT);
});

test("a piece is bought, placed, dyed and moved, and is there after a restart", async (world) => {
  const ann = await joinAtHome(world, "Ann");
  await buy(ann, "Table");
  await ann.place([14, 0]);
  expect(ann.screen.placing, "that is beyond the fence").toBe("table");
  await ann.place([2, 0.1, -1]);
  await choose(ann, await world.until(() => ann.entities("table")[0]));
  await ann.click("Blue");
  await ann.click("Move");
  await ann.place([2.25, 0.1, -1], { yaw: 90 });

  await world.restart();
  const table = await world.until(() => ann.entities("table")[0]);
  expect(ann.entities("table").map(spot)).toEqual([[2.25, -1]]);
  expect(table.yaw).toBeCloseTo(90, 0);
  expect(table.tint).toBe(COLOURS.Blue);
  expect([ann.data.coins, ann.data.stored.table]).toEqual([10, 0]);
  await ann.click("Catalogue");
  const affordable = ann.screen.panels.window.buttons.filter((it) => !it.isDisabled);
  expect(affordable.map((it) => it.label)).toEqual(["Plant", "Chair"]);
});

test("a double click sells a piece once, and what stood on it is stored", async (world) => {
  const ann = await joinAtHome(world, "Ann");
  await buy(ann, "Rug");
  await ann.place([0, 0.1, -1]);
  await buy(ann, "Chair");
  await ann.place([-0.5, 0.14, -1]);
  await buy(ann, "Plant");
  await ann.place([1.5, 0.1, -1]);
  await choose(ann, ann.entities("rug")[0]);
  await Promise.all([ann.click("Sell for 7"), ann.click("Sell for 7")]);
  expect(ann.data.coins).toBe(7);
  expect(ann.screen.hotbar).toHaveLength(1);
  expect(ann.screen.hotbar[0]).toMatchObject({ label: "Chair", count: 1 });
  await world.until(() => ann.entities("chair").length + ann.entities("rug").length === 0);
  expect(ann.entities("plant")).toHaveLength(1);
});

test("a crash between buying and placing loses nothing, and nor does one after it", async (world) => {
  const ann = await joinAtHome(world, "Ann");
  await buy(ann, "Chair");
  expect(ann.screen.placing).toBe("chair");
  await world.restart({ crash: true });
  await world.until(() => ann.screen.hotbar[0]);
  expect(ann.screen.hotbar[0]).toMatchObject({ label: "Chair", count: 1 });
  expect(ann.entities("chair")).toEqual([]);

  await ann.useSlot(1);
  await ann.place([-2, 0.1, 0]);
  await world.restart({ crash: true });
  await world.until(() => ann.entities("chair")[0]);
  expect(ann.entities("chair").map(spot)).toEqual([[-2, 0]]);
  expect([ann.data.coins, ann.data.stored.chair]).toEqual([20, 0]);
});

test("a visitor to an absent owner can sit, like and write, but change nothing", async (world) => {
  let ann = await joinAtHome(world, "Ann");
  await buy(ann, "Chair");
  await ann.place([-2, 0.1, 0]);
  await ann.leave();
  await world.restart();

  const bob = await world.join("Bob");
  await visit(world, bob, "Ann");
  const chair = await world.until(() => bob.entities("chair")[0]);
  await choose(bob, chair);
  expect(bob.screen.panels.piece).toBeUndefined();
  expect(bob.screen.panels.guests.text).not.toContain("Catalogue");
  await bob.walkTo(chair);
  await bob.interact();
  expect(bob.post).toBe("seat");
  await bob.click("♥ 0");
  expect(bob.screen.panels.guests.buttons[0]).toMatchObject({ label: "♥ 1", isDisabled: true });
  await bob.click("Guest book");
  await bob.type("Leave a line", "Nice char");
  await bob.type("Leave a line", "Nice chair!");
  expect(bob.screen.panels.window.buttons).toEqual([]);
  await bob.leave();

  ann = await world.join("Ann", { map: "home" });
  await ann.click("Directory");
  expect(ann.screen.panels.window.text).toContain("Ann\n♥ 1");
  await ann.click("Guest book");
  expect(ann.screen.panels.window.text).toContain("Bob: Nice chair!");
  await ann.click("Erase");
  expect(world.instanceData("home", ann.account)).toEqual({ likedBy: [bob.account], guestBook: [] });
});

test("an owner can move the chair that a guest sits on, and the guest can go on to their own home", async (world) => {
  const ann = await joinAtHome(world, "Ann");
  await buy(ann, "Chair");
  await ann.place([-2, 0.1, 0]);
  const bob = await world.join("Bob");
  await visit(world, bob, "Ann");
  expect(ann.screen.sounds).toContain("doorbell");
  await choose(ann, ann.entities("chair")[0]);
  await bob.walkTo(bob.entities("chair")[0]);
  await bob.interact();
  await ann.click("Move");
  await ann.place();
  await world.until(() => bob.post === undefined && ann.screen.hotbar[0]);
  await bob.click("Home");
  await world.until(() => bob.instance !== ann.instance && bob.screen.panels.guests?.text.includes("Catalogue"));
  await bob.walkTo(bob.portal("square"));
  await world.until(() => bob.map === "square");
});

test("the directory has pages", async (world) => {
  for (let number = 1; number <= HOMES_PER_PAGE; number++) await (await world.join(`Guest${number}`)).leave();
  const ann = await world.join("Ann");
  await ann.click("Directory");
  await ann.click("Next page");
  expect(ann.screen.panels.window.buttons.map((it) => it.label)).toEqual(["Visit", "First page"]);
});
