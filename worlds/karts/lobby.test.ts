import { expect, type TestPlayer, type TestWorld, test } from "holm/test";
import { DRIVERS, LAPS } from "./scripts/rules";

function waitForStart(world: TestWorld, player: TestPlayer): Promise<boolean> {
  return world.until(() => player.screen.objective?.startsWith("Go!"));
}

async function watch(world: TestWorld, player: TestPlayer): Promise<void> {
  await world.until(() => player.screen.panels.lobby?.text.includes("Ann"));
  await player.click("Watch");
  await world.until(() => player.screen.panels.watching);
}

test("someone alone races the computer within seconds", async (world) => {
  const ann = await world.join("Ann");
  await ann.click("Race");
  await world.until(() => ann.post === "helm", { seconds: 6 });
  await waitForStart(world, ann);
  expect(ann.entities("driver")).toHaveLength(DRIVERS.length - 1);
});

test("those who queue together race together, and a latecomer gets another race", async (world) => {
  const [ann, bob, cy] = [await world.join("Ann"), await world.join("Bob"), await world.join("Cy")];
  for (const player of [ann, bob, cy]) await player.click("Race");
  await cy.click("Cancel");
  await waitForStart(world, ann);
  expect([bob.instance, cy.map]).toEqual([ann.instance, "lobby"]);
  await cy.click("Race");
  await waitForStart(world, cy);
  expect(cy.instance).not.toBe(ann.instance);
});

test("a private race is found only by its code, and waits for its host", async (world) => {
  const [ann, bob, cy] = [await world.join("Ann"), await world.join("Bob"), await world.join("Cy")];
  await ann.click("Host a private race");
  const code = String(await world.until(() => ann.screen.counters.Code));
  for (const wrong of ["", "NOPE"]) await bob.type("Join with a code", wrong);
  expect(bob.screen.toasts).toEqual(["No race has that code.", "No race has that code."]);
  await bob.type("Join with a code", code.toLowerCase());
  await world.until(() => bob.screen.panels.grid?.text.includes("Ann, Bob"));
  expect(bob.screen.panels.grid.buttons[0].isDisabled).toBe(true);
  const dee = await world.join("Dee", { map: "circuit" });
  expect(dee.instance).not.toBe(ann.instance);
  await dee.leave();

  await ann.click("Start");
  await waitForStart(world, bob);
  expect(cy.screen.panels.lobby.text).toContain("Nobody is racing.");
});

test("a seventh player with the code is told that there is no room", async (world) => {
  let last = await world.join("Ann");
  await last.click("Host a private race");
  const code = String(await world.until(() => last.screen.counters.Code));
  for (const name of ["Bob", "Cy", "Dee", "Eve", "Flo", "Gus"]) {
    last = await world.join(name);
    await last.type("Join with a code", code);
  }
  await world.until(() => last.screen.toasts.includes("That race has no room."), { seconds: 1 });
  expect(last.map).toBe("lobby");
});

test("a spectator follows one racer after another, and can go back and race", async (world) => {
  const ann = await world.join("Ann");
  const bob = await world.join("Bob");
  await ann.click("Race");
  await waitForStart(world, ann);
  await watch(world, bob);
  expect(bob.screen.panels.watching.text).toContain("Watching Ann");
  await bob.click("Next");
  expect(bob.screen.panels.watching.text).toContain(`Watching ${DRIVERS[0].name}`);
  await bob.press("rescue");
  expect(ann.entities("player")).toEqual([]);

  await bob.click("Back to the lobby");
  await world.until(() => bob.screen.panels.lobby);
  await bob.click("Race");
  await world.until(() => bob.post === "helm");
});

test("a spectator goes back to the lobby when the race is over, even if its player has left", async (world) => {
  const ann = await world.join("Ann", { map: "circuit" });
  const bob = await world.join("Bob");
  await watch(world, bob);
  await ann.leave();
  await world.until(() => bob.map === "lobby", { seconds: LAPS * 40 });
});
