import { expect, test } from "holm/test";
import { run } from "./support";

const API = "https://api.example.org";

test("fetch reaches the listed hosts and no others, even by a redirect", async (world) => {
  const ann = await world.join("Ann");
  world.reply(`${API}/weather`, { body: { rain: true } });
  world.reply(`${API}/moved`, { status: 302, headers: { Location: "/weather" } });
  world.reply(`${API}/away`, { status: 302, headers: { location: "https://other.example.org/" } });
  world.reply("https://a.example.net", "unreachable");
  const get = (url) => run(ann, `fetch("${url}").then((reply) => reply.json())`);
  expect([await get(`${API}/weather`), await get(`${API}/moved`)]).toEqual([{ rain: true }, { rain: true }]);
  for (const url of [
    `${API}/away`,
    `${API}.other.example.org`,
    `${API}@other.example.org`,
    `${API}:8443`,
    "http://api.example.org",
  ])
    expect(await get(url), url).toContain("is not among the `hosts`");
  expect(await get("https://a.example.net")).toContain("unreachable");
  expect(world.requests.filter((it) => it.url.includes("other"))).toEqual([]);
});

test("a request does not leave if its handler fails", async (world) => {
  const ann = await world.join("Ann");
  world.reply(API);
  await world.expectFailure("late", () =>
    run(ann, `void after(0, () => { fetch("${API}"); throw new Error("late") })`),
  );
  await world.wait(1);
  expect(world.requests).toEqual([]);
});

test("a secret is sent, and cannot be read back or shown", async (world) => {
  const ann = await world.join("Ann");
  world.reply(API, { body: "your key is test-KEY" });
  const request = `fetch("${API}?key=" + world.secret("KEY"), { headers: { Authorization: "Bearer " + world.secret("KEY") } })`;
  expect(await run(ann, `${request}.then((reply) => reply.text())`)).toBe("your key is [secret]");
  expect(world.requests[0]).toMatchObject({
    url: `${API}/?key=test-KEY`,
    headers: { authorization: "Bearer test-KEY" },
  });
  expect(await run(ann, 'player.toast(world.secret("KEY"))')).toContain("secret");
  expect(ann.screen.toasts).toEqual([]);
});

test("a webhook acts once for each event, with nobody there, and again after a failure", async (world) => {
  expect(await world.webhook("shop", { amount: 5 }, { id: "a" })).toBe(true);
  await world.restart({ crash: true });
  expect(await world.webhook("shop", { amount: 5 }, { id: "a" })).toBe(true);
  await world.expectFailure("a refund", async () =>
    expect(await world.webhook("shop", { amount: -1 }, { id: "b" })).toBe(false),
  );
  expect(await world.webhook("shop", { amount: 2 }, { id: "b" })).toBe(true);
  expect(world.data.paid).toBe(7);
});

test("the date is set and skipped, and a day ends in its own zone", async (world) => {
  world.setDate("2027-03-27T22:30Z");
  const ann = await world.join("Ann");
  const day = (more = "") => run(ann, `today("Europe/Paris"${more})`);
  expect(await day()).toMatchObject({ date: "2027-03-27", weekday: 6 });
  world.skip({ hours: 1 });
  expect((await day()).date).toBe("2027-03-28");
  // The clocks go forward that night.
  expect(Math.round((await day()).secondsLeft / 1800)).toBe(45);
  expect((await day(", { startsAt: 4 }")).date).toBe("2027-03-27");
  world.skip({ days: 30 });
  await world.restart();
  expect(await run(ann, "new Date().toISOString().slice(0, 13)")).toBe("2027-04-26T23");
  expect(new Date().toISOString().slice(0, 13)).toBe("2027-04-26T23");
  expect(await run(ann, 'today("Paris")')).toContain("zone");
});

test("the usual globals work", async (world) => {
  const ann = await world.join("Ann");
  const cases = {
    "structuredClone({ a: new Map([[1, [2]]]) }).a.get(1)": [2],
    '[...new TextEncoder().encode("é😀")]': [195, 169, 240, 159, 152, 128],
    "new TextDecoder().decode(Uint8Array.of(239, 187, 191, 195, 169))": "é",
    'new URL("../b?q=a b#c", "https://Example.org/x/y/z").href': "https://example.org/x/b?q=a%20b#c",
    'String(new URLSearchParams({ a: "1 2&" }))': "a=1+2%26",
    'atob(btoa("ÿ!"))': "ÿ!",
    "(1234567.891).toLocaleString()": "1,234,567.891",
  };
  for (const [code, result] of Object.entries(cases)) expect(await run(ann, code), code).toEqual(result);
  expect(await run(ann, "crypto.randomUUID()")).toMatch(
    /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/,
  );
  expect(await run(ann, '(1.5).toLocaleString("de")')).toContain("locale");
});
