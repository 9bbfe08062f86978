import { expect, test } from "holm/test";
import { run } from "./support";

const SHOP = `player.panel("shop", () => ({ title: "Shop", items: [
  player.data.coins + " coins",
  { tabs: {
    Arms: ["Sword", "Axe"].map((name) => ({ row: [name, { button: "Buy", isDisabled: player.data.coins < 4,
      onPress: () => { player.data.coins -= 4; it.heard.push(name) } }] })),
    Other: [{ grid: [{ button: "", icon: "crate", count: 2, onPress: () => it.heard.push("crate") }] }],
  } },
  { field: "Name", maxLength: 5, onSubmit: (text) => it.heard.push(text) },
  { slider: "Volume", max: 1, step: 0.25, onChange: (value) => it.heard.push(value) },
], onClose: () => it.heard.push("closed") }))`;

test("a panel is read, answered and kept up to date", async (world) => {
  const ann = await world.join("Ann");
  await run(ann, SHOP);
  expect(ann.screen.panels.shop.title).toBe("Shop");
  await ann.click("Buy", { beside: "Axe" });
  expect(ann.screen.panels.shop.text).toContain("6 coins");
  await ann.click("crate");
  await ann.type("Name", "<b>");
  await ann.slide("Volume", 0.3);
  await run(ann, "player.data.coins = 1");
  await world.until(() => ann.screen.panels.shop.buttons[0].isDisabled, { seconds: 1 });
  expect(await run(ann, 'player.hasPanel("shop")')).toBe(true);
  await ann.closePanel("shop");
  expect(await run(ann, 'player.hasPanel("shop")')).toBe(false);
  expect(ann.screen.panels).toEqual({});
  expect(await run(ann, "it.heard")).toEqual(["Axe", "crate", "<b>", 0.25, "closed"]);
});

test("a double click acts once, and two clicks twice", async (world) => {
  const ann = await world.join("Ann", { latency: 0.3 });
  await run(ann, SHOP);
  const buy = () => ann.click("Buy", { beside: "Sword" });
  await Promise.all([buy(), world.wait(0.1).then(buy)]);
  expect(ann.data.coins).toBe(6);
  await buy();
  expect(ann.data.coins).toBe(2);
});

test("a press on what is no longer shown does nothing", async (world) => {
  const ann = await world.join("Ann", { latency: 0.4 });
  const bo = await world.join("Bo", { latency: 0 });
  const offer = '{ row: [it.ware, { button: "Buy", onPress: () => it.heard.push(it.ware) }] }';
  await run(ann, `(it.ware = "Apple", player.panel("offer", () => it.ware && { items: [${offer}] }))`);
  await Promise.all([ann.click("Buy"), run(bo, 'it.ware = "Dragon"')]);
  await world.wait(1);
  await Promise.all([ann.click("Buy"), run(bo, "it.ware = undefined")]);
  expect(await run(ann, "it.heard")).toEqual([]);
});

test("a map's panel and hotbar reach latecomers", async (world) => {
  const ann = await world.join("Ann");
  await run(ann, "map.hotbar((who) => [undefined, { button: who.name, onPress: () => it.heard.push(who.name) }])");
  await run(ann, 'map.panel("news", { place: "left", items: ["Hello"] })');
  const bo = await world.join("Bo");
  expect(bo.screen.hotbar.map((slot) => slot?.label)).toEqual([undefined, "Bo"]);
  expect(bo.screen.panels.news.text).toBe("Hello");
  await bo.useSlot(2);
  expect(await run(ann, "it.heard")).toEqual(["Bo"]);
});

test("a bad panel is refused with its cause", async (world) => {
  const ann = await world.join("Ann");
  const show = (part) => run(ann, `player.panel("x", { items: [${part}] })`);
  expect(await show('{ button: "Go" }')).toContain("onPress");
  expect(await show('{ icon: "crat" }')).toContain("crate");
  expect(await show("{ list: Array(3000).fill('a') }")).toContain("2000 parts");
  expect(await show("{ lable: 1 }")).toContain("a part of a panel");
});

test("a dialogue and a panel close when their player walks off", async (world) => {
  const ann = await world.join("Ann");
  await run(ann, 'void player.ask("Well?", ["Yes"]).then((answer) => it.heard.push(answer ?? "gone"))');
  await run(ann, 'player.panel("chest", { items: [], near: player.position, onClose: () => it.heard.push("shut") })');
  await ann.walkTo([0, 3]);
  expect(ann.screen.dialogue).toBeDefined();
  await ann.walkTo([0, 9]);
  expect([ann.screen.dialogue, ann.screen.panels.chest]).toEqual([undefined, undefined]);
  expect((await run(ann, "it.heard")).sort()).toEqual(["gone", "shut"]);
});

test("an action says what was pointed at, within reach", async (world) => {
  const ann = await world.join("Ann");
  await run(ann, 'map.spawn("crate", [-3, 0, 0]).id');
  await run(ann, '(map.onAction("dig", (_, aim) => { it.hit = aim.pointed({ reach: 8 }) }), 0)');
  const pointAt = async (goal) => {
    ann.pointAt(goal);
    await ann.press("dig");
    return run(ann, "it.hit && [it.hit.entity?.kind ?? 'ground', ...it.hit.point.map(Math.round)]");
  };
  expect(await pointAt([2, -4])).toEqual(["ground", 2, 0, -4]);
  expect((await pointAt(ann.entities("crate")[0]))[0]).toBe("crate");
  expect(await pointAt([0, 12])).toBe(null);
});

test("an action is held, and is let go when its player leaves", async (world) => {
  const [ann, bo] = [await world.join("Ann"), await world.join("Bo")];
  await run(ann, '(map.onRelease("scores", (who, _, seconds) => it.heard.push([who.name, Math.round(seconds)])), 0)');
  await ann.hold("scores");
  expect(await run(ann, 'player.isHolding("scores")')).toBe(true);
  await world.wait(1.3);
  await ann.release("scores");
  expect(await run(ann, 'player.isHolding("scores")')).toBe(false);
  await bo.hold("scores");
  await bo.leave();
  expect(await run(ann, "it.heard")).toEqual([
    ["Ann", 2],
    ["Bo", 0],
  ]);
});

const PLACE = `void player.place("table", { grid: 1, area: map.area("plot") })
  .then((spot) => it.heard.push(spot ? [map.spawn("table", spot.position, { yaw: spot.yaw }).position, spot.yaw] : "none"))`;

test("what is placed snaps, and must fit", async (world) => {
  const ann = await world.join("Ann");
  await run(ann, PLACE);
  expect(ann.screen.placing).toBe("table");
  await ann.place([20, 6]);
  await ann.place([3, 6]);
  expect(ann.screen.toasts).toHaveLength(2);
  await ann.place([0.2, 5.9], { yaw: 80 });
  await run(ann, PLACE);
  await ann.place([0, 7], { yaw: 90 });
  expect(ann.screen.toasts).toHaveLength(3);
  await ann.place();
  expect(ann.screen.placing).toBeUndefined();
  expect(await run(ann, "it.heard")).toEqual([[[0, 0, 6], 90], "none"]);
});

test("two players cannot fill one place", async (world) => {
  const [ann, bo] = [await world.join("Ann"), await world.join("Bo")];
  await run(ann, PLACE);
  await run(bo, PLACE);
  await world.race(
    () => ann.place([0, 6]),
    () => bo.place([1, 6]),
  );
  expect(ann.entities("table")).toHaveLength(1);
});

test("an action repeats while it is held", async (world) => {
  const ann = await world.join("Ann");
  await run(ann, '(map.onAction("spray", () => it.heard.push(1)), 0)');
  await ann.hold("spray");
  await world.wait(1.9);
  await ann.release("spray");
  await world.wait(2);
  expect(await run(ann, "it.heard.length")).toBe(5);
});

test("a map's panel that was closed comes back for the next round", async (world) => {
  const ann = await world.join("Ann");
  await run(ann, '(it.isDay = true, map.panel("vote", () => it.isDay && { items: ["Who?"] }))');
  await ann.closePanel("vote");
  await world.wait(1);
  expect(ann.screen.panels).toEqual({});
  await run(ann, "it.isDay = false");
  await run(ann, "it.isDay = true");
  await world.until(() => ann.screen.panels.vote, { seconds: 1 });
});

test("a panel closes with the entity that it is near", async (world) => {
  const ann = await world.join("Ann");
  await run(
    ann,
    '(it.box = map.spawn("crate", [2, 0]), player.panel("box", () => ({ items: [it.box.position[0]], near: it.box })))',
  );
  await run(ann, "it.box.remove()");
  await world.until(() => !ann.screen.panels.box, { seconds: 1 });
});
