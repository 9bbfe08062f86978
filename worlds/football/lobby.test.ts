import { expect, type TestPlayer, type TestWorld, test } from "holm/test";
import { SECONDS } from "./scripts/rules";

async function queue(world: TestWorld, ...names: string[]): Promise<TestPlayer[]> {
  const players: TestPlayer[] = [];
  for (const name of names) players.push(await world.join(name));
  for (const player of players) await player.click("Find a match");
  return players;
}

function waitForPlay(world: TestWorld, players: TestPlayer[]): Promise<boolean> {
  return world.until(() => players.every((it) => it.screen.objective?.startsWith("First to")));
}

test("the queue makes two even teams, and each has a chat of its own", async (world) => {
  const players = await queue(world, "Ann", "Bob", "Cy", "Dee");
  await waitForPlay(world, players);
  expect(players.map((it) => it.fields.team).sort()).toEqual(["Blue", "Blue", "Red", "Red"]);
  const [ann] = players;
  await ann.say("/t Pass to me");
  for (const player of players) {
    expect(player.screen.chat.includes("(team) Ann: Pass to me")).toBe(player.fields.team === ann.fields.team);
  }
});

test("a newcomer takes the seat of someone who has left", async (world) => {
  const [ann, bob] = await queue(world, "Ann", "Bob");
  await waitForPlay(world, [ann, bob]);
  await bob.press("leave");
  await world.until(() => bob.map === "lobby" && ann.entities("striker").length === 1);
  const [cy] = await queue(world, "Cy");
  await world.until(() => ann.entities("striker").length === 0, { seconds: 3 });
  await waitForPlay(world, [cy]);
  expect(cy.instance).toBe(ann.instance);
  expect(cy.fields.team).not.toBe(ann.fields.team);
});

test("nobody is sent into the last seconds of a match", async (world) => {
  const [ann, bob] = await queue(world, "Ann", "Bob");
  await waitForPlay(world, [ann, bob]);
  await world.wait(SECONDS.match - SECONDS.lastEntry + 1);
  const [cy] = await queue(world, "Cy");
  await world.wait(3);
  expect(cy.map).toBe("lobby");
  await waitForPlay(world, [cy]);
  expect(cy.instance).not.toBe(ann.instance);
});

test("someone who tires of waiting alone can play at once", async (world) => {
  const [ann] = await queue(world, "Ann");
  await world.wait(3);
  expect(ann.screen.panels.lobby.text).toContain("In the queue: 1");
  await ann.click("Play now");
  await world.until(() => ann.entities("striker").length === 1, { seconds: 2 });
  await waitForPlay(world, [ann]);
});

test("the lobby's ball comes back from the net", async (world) => {
  const ann = await world.join("Ann");
  const [ball] = ann.entities("ball");
  await ann.walkTo([0, 2], { within: 0.1 });
  ann.lookAt(ball);
  ann.steer({ forward: 1 });
  await world.until(() => ann.screen.effects.includes("confetti"), { seconds: 10 });
  ann.steer();
  await world.until(() => ball.position[2] > -2, { seconds: 1 });
});
