import { expect, test } from "holm/test";
import { allIn, joinAll, run } from "./support";

const instancesOf = (players) => new Set(players.map((player) => player.instance)).size;

test("a group arrives together, with parameters and teams", async (world) => {
  const all = await joinAll(world, "Ann Bo Cy Di");
  const teams = "{ red: map.players.slice(0, 2), blue: map.players.slice(2) }";
  await run(all[0], `void map.travel(map.players, "arena", { params: { laps: 5 }, teams: ${teams} })`);
  await allIn(world, "arena", all);
  expect(instancesOf(all)).toBe(1);
  expect(await run(all[2], "[map.instance.params, player.team]")).toEqual([{ mode: "calm", laps: 5 }, "blue"]);
  expect(await run(all[2], "map.instance.gathered()")).toBe(true);
  await all[0].say("/t flank");
  await all[0].say("good luck");
  expect(all[1].screen.chat.slice(-2)).toEqual(["(team) Ann: flank", "(map) Ann: good luck"]);
  expect(all[2].screen.chat.join()).not.toContain("flank");
});

test("a foursome is not split by a nearly full instance", async (world) => {
  const early = await world.join("Eve", { map: "room" });
  const all = await joinAll(world, "Ann Bo Cy Di");
  const id = await run(early, "map.instance.id");
  expect(await run(all[0], `map.travel(map.players, "room", { instance: "${id}" })`)).toBe(false);
  expect(all.map((player) => player.map)).toEqual(Array(4).fill("lobby"));
  await run(all[0], 'void map.travel(map.players, "room")');
  await allIn(world, "room", all);
  expect([instancesOf(all), instancesOf([early, ...all])]).toEqual([1, 2]);
});

test("a queue matches by mode and rating", async (world) => {
  const all = await joinAll(world, "Ann Bo Cy Di");
  const wishes = ["rating: 1000", "rating: 1500", "rating: 1020", 'rating: 1000, mode: "fast"'];
  for (const [index, player] of all.entries()) await run(player, `void player.queue("duel", { ${wishes[index]} })`);
  await allIn(world, "arena", [all[0], all[2]]);
  expect([await run(all[0], "player.team"), await run(all[2], "player.team")].sort()).toEqual(["blue", "red"]);
  await world.wait(60);
  expect(await run(all[1], "player.queued")).toBe("duel");
  await run(all[3], '(player.leaveQueue(), void player.queue("duel", { rating: 1000 }))');
  await allIn(world, "arena", all);
  expect(instancesOf(all)).toBe(2);
});

test("a queue keeps a party in one team, starts short, and fills empty seats", async (world) => {
  const ann = await world.join("Ann");
  const bo = await world.join("Bo", { friend: ann });
  const [cy, di, eve] = await joinAll(world, "Cy Di Eve");
  for (const player of [cy, ann]) await run(player, 'void player.queue("doubles")');
  await allIn(world, "arena", [ann, bo, cy]);
  await run(di, 'void player.queue("doubles")');
  await allIn(world, "arena", [di]);
  const teams = await run(ann, "Object.fromEntries(map.players.map((it) => [it.name, it.team]))");
  expect([teams.Ann === teams.Bo, teams.Cy === teams.Di, teams.Ann === teams.Cy]).toEqual([true, true, false]);
  await run(eve, 'void player.queue("doubles")');
  await world.wait(15);
  expect(eve.map).toBe("lobby");
  await di.leave();
  await allIn(world, "arena", [eve]);
  expect(eve.instance).toBe(ann.instance);
});

test("an instance is found by its code, and can be watched when locked", async (world) => {
  const [ann, bo] = await joinAll(world, "Ann Bo");
  await run(ann, 'void player.travel("arena", { params: { mode: "wild" } })');
  await allIn(world, "arena", [ann]);
  const code = await run(ann, '(map.instance.label = "Finals", map.isLocked = true, map.instance.code)');
  const [found] = await run(bo, `world.instances({ code: "${code.toLowerCase()}" })`);
  expect(found).toMatchObject({ map: "arena", label: "Finals", players: 1, isLocked: true, params: { mode: "wild" } });
  expect(await run(bo, `player.travel("arena", { instance: "${found.id}" })`)).toBe(false);
  await run(bo, `void player.travel("arena", { instance: "${found.id}", spectate: true })`);
  await allIn(world, "arena", [bo]);
  expect(await run(bo, "[map.players.length, map.spectators.length, player.isSpectator]")).toEqual([1, 1, true]);
  expect([ann.entities("player").length, bo.entities("player").length]).toEqual([0, 1]);
  await run(bo, "player.isSpectator = false");
  expect(ann.entities("player")).toHaveLength(1);
});

for (const crash of [false, true]) {
  test(`what was built is there after a ${crash ? "crash" : "restart"}, and for a visitor`, async (world) => {
    const [ann, bo] = await joinAll(world, "Ann Bo");
    await run(ann, 'player.travel("home")');
    await allIn(world, "home", [ann]);
    await run(ann, 'Object.assign(map.spawn("table", [3, 0, 4], { yaw: 90 }).fields, { owner: "Ann" }).owner');
    await run(ann, '(map.spawn("table", [-3, 0, 4]).remove(), map.spawn("crate", [0, 0, 9]), 0)');
    await run(ann, "map.instance.update((data) => data.visits++)");
    await world.restart({ crash });
    await ann.leave();
    await run(bo, `void player.travel("home", { key: "${ann.account}" })`);
    await allIn(world, "home", [bo]);
    expect(bo.entities().map((it) => [it.kind, it.position, Math.round(it.yaw), it.fields.owner])).toEqual([
      ["table", [3, 0, 4], 90, "Ann"],
    ]);
    expect(world.instanceData("home", ann.account)).toEqual({ visits: 1 });
    await run(bo, 'player.travel("home")');
    await world.wait(2);
    expect(bo.entities()).toEqual([]);
  });
}

test("a purchase and what it built are saved together or not at all", async (world) => {
  const ann = await world.join("Ann");
  const buy = '(player.data.coins -= 4, map.spawn("table", [3, 0, 4]).id)';
  for (let ticks = 0; ticks < 8; ticks += 2) {
    void ann.send("run", { code: buy });
    await world.wait(ticks / 60);
    await world.restart({ crash: true });
    expect(10 - ann.data.coins).toBe(4 * ann.entities("table").length);
  }
});

test("maps send each other messages, and chat stays in its map", async (world) => {
  const [ann, bo] = [await world.join("Ann"), await world.join("Bo", { map: "room" })];
  await run(ann, 'world.send("news", { text: "all" })');
  await run(ann, 'world.send("news", { text: "rooms" }, { map: "room" })');
  await bo.send("news", { text: "forged" });
  expect([await run(ann, "it.heard"), await run(bo, "it.heard")]).toEqual([
    ["lobby: all"],
    ["lobby: all", "lobby: rooms"],
  ]);
  await ann.say("hello");
  await ann.say("/world hello");
  expect(bo.screen.chat.join()).not.toContain("hello");
  expect(ann.screen.chat.at(-1)).toContain("no such channel");
});

test("someone who is out stays out after a reload, is not heard, and cannot build", async (world) => {
  const [ann, bo] = await joinAll(world, "Ann Bo");
  await run(ann, 'void map.travel(map.players, "arena")');
  await allIn(world, "arena", [ann, bo]);
  await run(bo, '(map.hotbar([{ button: "Build", onPress() {} }]), player.isSpectator = true)');
  expect([ann.screen.hotbar.length, bo.screen.hotbar.length, await run(bo, 'player.place("table")')]).toEqual([
    1,
    0,
    null,
  ]);
  await bo.leave();
  const back = await world.join("Bo");
  expect([back.map, await run(back, "player.isSpectator")]).toEqual(["arena", true]);
  await back.say("it was Cy");
  await ann.say("who was it?");
  expect([ann.screen.chat.at(-1), ...back.screen.chat.slice(-2)]).toEqual([
    "(map) Ann: who was it?",
    "(map) Bo: it was Cy",
    "(map) Ann: who was it?",
  ]);
  expect(ann.screen.chat.join()).not.toContain("Cy");
});

test("only a script or its owner lets anyone into an instance that has a key", async (world) => {
  const [ann, bo] = await joinAll(world, "Ann Bo");
  await run(ann, 'player.travel("home")');
  await run(bo, 'void player.travel("home", { key: "guild" })');
  await allIn(world, "home", [ann, bo]);
  const guests = [await world.join("Cy", { friend: ann }), await world.join("Di", { friend: bo })];
  expect(guests.map((guest) => guest.map)).toEqual(["home", "lobby"]);
  await bo.leave();
  const soon = await world.join("Bo");
  expect(soon.map).toBe("home");
  await Promise.all([soon.leave(), ann.leave()]);
  world.skip({ days: 1 });
  expect([(await world.join("Ann")).map, (await world.join("Bo")).map]).toEqual(["home", "lobby"]);
});
