import { expect, type TestPlayer, type TestWorld, test } from "holm/test";

// The coins and potions of Ann and of Bo. She offers two potions, and he seven coins.
const BEFORE = "10 2, 10 2";
const AFTER = "17 0, 3 4";

function holdings(world: TestWorld, ...players: TestPlayer[]): string {
  const bags = players.map((player) => world.playerData(player.account)?.bag);
  return bags.map((bag) => `${bag?.coin} ${bag?.potion}`).join(", ");
}

async function meet(world: TestWorld, map: "hall" | "crypt" = "hall"): Promise<TestPlayer[]> {
  const ann = await world.join("Ann");
  const bo = await world.join("Bo", { friend: ann });
  if (map === "crypt") await Promise.all([ann, bo].map((it) => it.walkTo(it.portal("crypt"))));
  await world.until(() => ann.map === map && bo.map === map && ann.entities("player").length === 1);
  await ann.press("bag");
  await ann.click("Trade with Bo");
  await bo.choose("Trade");
  await ann.slide("Potion", 2);
  await bo.slide("Coin", 7);
  return [ann, bo];
}

function canAccept(player: TestPlayer): boolean {
  return player.screen.panels.trade.buttons.some((it) => it.label === "Accept" && !it.isDisabled);
}

test("goods change hands once both accept, and only once for a double click", async (world) => {
  const [ann, bo] = await meet(world);
  await Promise.all([ann.click("Accept"), ann.click("Accept")]);
  expect(holdings(world, ann, bo)).toBe(BEFORE);
  await Promise.all([bo.click("Accept"), bo.click("Accept")]);
  expect(holdings(world, ann, bo)).toBe(AFTER);
  expect([ann.screen.panels, bo.screen.panels]).toEqual([{}, {}]);
});

test("both may accept in the same tick", async (world) => {
  const [ann, bo] = await meet(world);
  await world.race(
    () => ann.click("Accept"),
    () => bo.click("Accept"),
  );
  expect(holdings(world, ann, bo)).toBe(AFTER);
});

test("a change withdraws the other's acceptance", async (world) => {
  const [ann, bo] = await meet(world);
  await ann.click("Accept");
  await bo.slide("Coin", 1);
  await bo.click("Accept");
  expect(holdings(world, ann, bo)).toBe(BEFORE);
  await world.until(() => canAccept(ann));
});

test("an offer that is lowered just as the other accepts is not accepted", async (world) => {
  const [ann, bo] = await meet(world);
  await world.race(
    () => bo.slide("Coin", 1),
    () => ann.click("Accept"),
  );
  await bo.click("Accept");
  expect(holdings(world, ann, bo)).toBe(BEFORE);
});

test("coins that are on offer cannot be spent and then traded", async (world) => {
  const [ann, bo] = await meet(world);
  await bo.click("Accept");
  await bo.walkTo(bo.entities("merchant")[0]);
  await bo.interact();
  await bo.click("Buy potion");
  await world.wait(0.5);
  expect(ann.screen.panels.trade.text).toContain("Bo no longer has all that is on offer.");
  expect(canAccept(ann)).toBe(false);
});

test("a potion that is drunk just before the last press stops the trade", async (world) => {
  const [ann, bo] = await meet(world, "crypt");
  await ann.click("Accept");
  await ann.walkTo([0, 13]);
  await world.until(() => !ann.screen.hotbar[2]?.isDisabled);
  const drinking = ann.useSlot(3);
  await world.wait(0.04);
  await Promise.all([drinking, bo.click("Accept")]);
  expect(holdings(world, ann, bo)).toBe("10 1, 10 2");
});

test("a potion that is on offer cannot be both drunk and traded", async (world) => {
  const [ann, bo] = await meet(world, "crypt");
  await ann.click("Accept");
  await ann.walkTo([0, 13]);
  await world.until(() => !ann.screen.hotbar[2]?.isDisabled);
  await world.race(
    () => ann.useSlot(3),
    () => bo.click("Accept"),
  );
  expect(["10 1, 10 2", AFTER]).toContain(holdings(world, ann, bo));
});

test("death ends a trade", async (world) => {
  const [ann, bo] = await meet(world, "crypt");
  await ann.click("Accept");
  await ann.walkTo([0, 10]);
  await world.until(() => ann.health === 0 && !bo.screen.panels.trade);
  expect(holdings(world, ann, bo)).toBe(BEFORE);
});

test("closing the panel ends a trade", async (world) => {
  const [ann, bo] = await meet(world);
  await ann.click("Accept");
  await ann.closePanel("trade");
  expect(bo.screen.panels).toEqual({});
  expect(holdings(world, ann, bo)).toBe(BEFORE);
});

test("so does going to another map", async (world) => {
  const [ann, bo] = await meet(world);
  await ann.click("Accept");
  await ann.walkTo(ann.portal("crypt"));
  await world.until(() => ann.map === "crypt" && !bo.screen.panels.trade);
  expect(holdings(world, ann, bo)).toBe(BEFORE);
});

const INTERRUPTIONS: Record<string, (world: TestWorld, ann: TestPlayer, bo: TestPlayer) => Promise<void>> = {
  "the first to accept leaves": (_, ann) => ann.leave(),
  "the last to accept leaves": (_, __, bo) => bo.leave(),
  "the server is killed": (world) => world.restart({ crash: true }),
};

for (const [what, interrupt] of Object.entries(INTERRUPTIONS)) {
  for (const seconds of [0, 0.02, 0.04, 0.06, 0.2]) {
    test(`all or nothing is traded if ${what} ${seconds} s after the last press`, async (world) => {
      const [ann, bo] = await meet(world);
      await ann.click("Accept");
      const press = bo.click("Accept");
      if (seconds > 0) await world.wait(seconds);
      await Promise.all([interrupt(world, ann, bo), press]);
      await world.restart({ crash: true });
      expect(seconds < 0.2 ? [BEFORE, AFTER] : [AFTER]).toContain(holdings(world, ann, bo));
    });
  }
}

for (const seconds of [0, 0.05, 0.1, 0.15]) {
  test(`all or nothing is traded ${seconds} s after one steps into the portal`, async (world) => {
    const [ann, bo] = await meet(world);
    await ann.click("Accept");
    const portal = ann.portal("crypt");
    ann.lookAt(portal);
    ann.steer({ forward: 1 });
    await world.until(() => Math.hypot(ann.position[0] - portal[0], ann.position[2] - portal[2]) < 1.5);
    await world.wait(seconds);
    if (bo.screen.panels.trade) await bo.click("Accept");
    await world.until(() => ann.map === "crypt");
    expect([BEFORE, AFTER]).toContain(holdings(world, ann, bo));
  });
}
