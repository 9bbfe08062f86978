import { execFileSync } from "node:child_process";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { expect } from "vitest";
import { EXECUTABLE } from "./support/build.js";
import {
  addPassword,
  COINS,
  choose,
  club,
  enter,
  hasCoins,
  isStaff,
  openMenu,
  PASSWORD,
  pick,
  press,
  signIn,
  WIDE,
} from "./support/club.js";
import { field, test } from "./support/fixtures.js";
import { say, until, urlOf } from "./support/harness.js";

async function earn(page) {
  await say(page, "/earn");
  await hasCoins(page, 1);
}

function tokenOf(page) {
  return page.evaluate(() => localStorage.getItem("holm / token"));
}

async function listen(harness, handler) {
  const server = createServer(handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  harness.defer(() => server.close().closeAllConnections());
  return server.address().port;
}

test.for([true, false])("staff rights follow whoever is signed in now (password: %s)", async (has, { harness }) => {
  const { url, olga, admin } = await club(harness);
  if (has) await addPassword(olga);
  const bob = await harness.page();
  await enter(bob, url, "Bob");
  await addPassword(bob);
  const [owners, page] = [await tokenOf(olga), await olga.context().newPage()];

  await page.goto(`${url}?quality=none`);
  await press(page, "Sign in as someone else");
  await signIn(page, "Bob");
  await page.getByText("Welcome back Bob").waitFor();
  await Promise.all([olga.getByText("You have been signed out.").waitFor(), admin.getByText("is for staff").waitFor()]);
  await choose(page);
  await press(await openMenu(page), "Sign out");
  await page.locator("#name").waitFor();
  expect([(await page.goto(`${url}admin`)).status(), await isStaff(page, url)]).toEqual([401, false]);
  const headers = { authorization: `Bearer ${owners}` };
  expect(await page.evaluate(async (headers) => (await fetch("admin/records", { headers })).status, headers)).toBe(403);
});

test("the admin page signs in staff alone, and signs out their game too", async ({ harness }) => {
  const { url, olga, admin } = await club(harness);
  await addPassword(olga);
  const bob = await harness.page();
  await enter(bob, url, "Bob");
  await addPassword(bob);

  await press(admin, "Sign out");
  await olga.getByText("You have been signed out.").waitFor();
  await signIn(admin, "Bob");
  await admin.getByText("That player is not on the staff.").waitFor();
  await olga.reload();
  await olga.locator("#name").waitFor();
  await signIn(admin, "Olga");
  await admin.getByText("Olga, owner").waitFor();
});

test("staff rights that come with a JWT end with its tab", async ({ harness }) => {
  const secret = "a secret that the site and Holm share";
  const key = join(harness.world({ key: secret }), "key");
  const { url, olga } = await club(harness, field(), "--jwt-key", key);
  const parts = [{ alg: "HS256" }, { sub: "7", name: "Max", aud: "holm", exp: 4e9 }];
  const body = parts.map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
  const jwt = `${body}.${createHmac("sha256", secret).update(body).digest("base64url")}`;
  const [max, other] = await harness.tabs(2, WIDE);
  await max.setContent(`<form method="post" action="${url}?quality=none"><button name="jwt" value="${jwt}">Play`);
  const methods = [];
  max.on("request", (request) => request.isNavigationRequest() && methods.push(request.method()));
  await max.getByRole("button").click();
  await choose(max);
  // Safari would post the form again on a reload, unless the page has been replaced.
  expect(methods).toEqual(["POST", "GET"]);
  await say(olga, "/promote Max");
  await (await openMenu(max)).getByText("Admin page").waitFor();
  expect([(await other.goto(`${url}admin`)).status(), await isStaff(other, url)]).toEqual([200, true]);

  await max.goto("about:blank");
  await max.close();
  await other.getByText("This page is for staff").waitFor();
  await olga.getByRole("log").getByText("Max left").waitFor();
  expect([(await other.goto(`${url}admin`)).status(), await isStaff(other, url)]).toEqual([401, false]);
});

test("the next person at a computer gets a player of their own, and the first loses nothing", async ({ harness }) => {
  const { url } = await harness.serve(harness.world(COINS));
  const page = await harness.page();
  await enter(page, url, "Ann");
  await earn(page);
  await page.getByText("Keep your progress with a password.").waitFor();
  await page.reload();
  await page.getByText("Welcome back Ann").waitFor();
  expect(await page.getByRole("textbox").count()).toBe(0);
  await page.getByRole("button", { name: "Not you?" }).dblclick();
  expect((await choose(page, "Erik Holm")).name).toBe("Erik Holm");
  await hasCoins(page, 0);

  const menu = await openMenu(page);
  await press(menu, "Change name");
  for (const name of ["ann", "Erik"]) {
    await menu.getByLabel("New name").fill(name);
    await press(menu, "Rename");
    if (name === "ann") await menu.getByText("“ann” is taken").waitFor();
  }
  await until(page, () => holm.me()?.name === "Erik");
  // He has nothing to lose, so he is not warned, and his name is free again.
  await press(menu, "Sign out");
  await press(page, "I was a guest here");
  await press(page, "Ann");
  expect((await choose(page)).name).toBe("Ann");
  await hasCoins(page, 1);

  await press(await openMenu(page), "Sign out");
  await page.getByText("you will lose your progress").waitFor();
  await press(page, "Sign out anyway");
  await page.locator("#name").fill("[Admin] Erik");
  await press(page, "Join");
  await page.getByText("could be taken for one of the staff. Choose another name.").waitFor();
  expect((await choose(page, "Erik")).name).toBe("Erik");
});

test("a shared computer remembers nobody, even in a tab that is opened again", async ({ harness }) => {
  const { url } = await harness.serve(harness.world(COINS));
  const [first, second] = await harness.tabs(2);
  await first.goto(`${url}?quality=none`);
  await first.getByLabel("This is a shared computer").check();
  await choose(first, "Ann");
  await addPassword(first);
  await first.reload();
  expect((await choose(first)).name).toBe("Ann");
  const token = await first.evaluate(() => sessionStorage.getItem("holm / token"));
  expect(JSON.stringify(await first.context().storageState())).not.toContain(token.split(".")[1]);

  await second.goto(`${url}?quality=none`);
  await second.locator("#name").waitFor();
  expect(await second.getByLabel("This is a shared computer").isChecked()).toBe(true);
  await first.goto(`${url}healthz`);
  await first.evaluate(() => sessionStorage.setItem("holm / closed", sessionStorage.getItem("holm / closed") - 60_000));
  await first.goto(`${url}?quality=none`);
  await first.locator("#name").waitFor();
});

test("the owner's link goes to whoever joins with it, who may first sign in", async ({ harness }) => {
  const { url, ownerPass } = await harness.serve(harness.world(field()));
  const [home, school] = [await harness.page(), await harness.page()];
  await enter(home, url, "Olga");
  await addPassword(home);
  await school.goto(`${url}?quality=none${ownerPass}`);
  await school.getByText("Whoever joins now becomes this world's owner.").waitFor();
  await press(school, "I have a password");
  await signIn(school, "Olga");
  await choose(school);
  expect(await isStaff(school, url)).toBe(true);
  await school.getByText("Olga, owner").waitFor();
  await school.getByRole("heading", { name: "here, of 1" }).waitFor();
});

test("a recovery code or link gives an account back once, with a new password that can be shown", async ({
  harness,
}) => {
  const { url, admin, folder } = await club(harness, COINS);
  const [old, page] = [await harness.page(), await harness.page()];
  await enter(old, url, "Ann");
  await earn(old);
  await addPassword(old);
  await press(await pick(admin, "Ann"), "Recovery code");
  await admin.locator("#recovery").waitFor();
  const [code, link] = [
    await admin.locator("#recovery-code").textContent(),
    await admin.locator("#recovery-link").inputValue(),
  ];

  await page.goto(`${url}?quality=none`);
  await press(page, "I have a recovery code");
  await page.getByLabel("Recovery code").fill(` ${code.toLowerCase().replace("-", " ")}`);
  await page.locator("#recover-password").fill("a new password");
  await press(page, "Show");
  expect(await page.locator("#recover-password").getAttribute("type")).toBe("text");
  expect((await choose(page)).name).toBe("Ann");
  await Promise.all([hasCoins(page, 1), old.getByText("You have been signed out.").waitFor()]);
  await old.goto(link.replace("#", "?quality=none&again#"));
  await old.getByText("That code is wrong, has been used").waitFor();
  await press(old, "I have a password");
  await signIn(old, "Ann", PASSWORD);
  await old.getByText("do not go together").waitFor();
  await signIn(old, "Ann", "a new password");
  await old.getByText("Welcome back Ann").waitFor();

  const printed = execFileSync(EXECUTABLE, ["owner", folder, "--name", "olga"], { encoding: "utf8" });
  await page.goto(`${url}?quality=none&again${/#recover=\S+/.exec(printed)[0]}`);
  await page.locator("#recover").getByText("Olga").waitFor();
  expect((await choose(page)).name).toBe("Olga");
  expect(await isStaff(page, url)).toBe(true);
});

test("a guest comes back from the cookie alone: on plain http, under a prefix and in a frame", async ({ harness }) => {
  const { port } = await harness.serve(harness.world(COINS), "serve", "--embed-in", "*");
  const proxy = createServer((outer, response) => {
    const options = { port, host: "127.0.0.1", method: outer.method, headers: outer.headers };
    const path = outer.url.replace("/class", "");
    outer.pipe(request({ ...options, path }, (it) => it.pipe(response.writeHead(it.statusCode, it.headers))));
  });
  proxy.on("upgrade", (outer, socket) => {
    const inner = request({ port, host: "127.0.0.1", path: "/play", headers: outer.headers }).end();
    inner.on("upgrade", ({ headers }, other) => {
      const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
      socket.write(`HTTP/1.1 101 Switching Protocols\r\n${lines.join("")}\r\n`);
      other.pipe(socket).pipe(other);
      for (const end of [socket, other]) end.on("error", () => [socket, other].map((it) => it.destroy()));
    });
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  harness.defer(() => proxy.close());
  const framed = `http://game.localhost:${port}/?quality=none&transport=websocket`;
  const site = await listen(harness, (_, response) =>
    response.setHeader("content-type", "text/html").end(`<iframe src="${framed}" width="620" height="380"></iframe>`),
  );

  for (const [name, address, path] of [
    ["Ann", `${urlOf(port)}?quality=none`, "/"],
    ["Bob", `${urlOf(proxy.address().port)}class/?quality=none`, "/class"],
    ["Cat", `http://127.0.0.1:${site}/`, "/"],
  ]) {
    const page = await harness.page();
    const open = () => page.goto(address).then(() => page.frames().at(-1));
    let game = await open();
    await choose(game, name);
    // This browser refuses storage to a frame of another site altogether.
    if (game === page.mainFrame()) await game.evaluate(() => localStorage.clear());
    game = await open();
    expect((await choose(game)).name).toBe(name);
    expect(await page.context().cookies()).toMatchObject([{ httpOnly: true, path }]);
  }
});

test("a player exports their own data, and deletes it", async ({ harness }) => {
  const { url, admin } = await club(harness, COINS);
  const page = await harness.page(WIDE);
  await enter(page, url, "Ann");
  await earn(page);
  await addPassword(page);
  const menu = await openMenu(page);
  const [download] = await Promise.all([page.waitForEvent("download"), press(menu, "Download my data")]);
  expect(JSON.parse(readFileSync(await download.path(), "utf8"))).toMatchObject({
    name: "Ann",
    data: { player: { coins: 1 } },
  });
  await press(menu, "Delete my player");
  for (const password of ["not this one", PASSWORD]) {
    await menu.getByLabel("Your password").fill(password);
    await press(menu, "Delete for good");
    if (password !== PASSWORD) await menu.getByText("not your present password").waitFor();
  }
  await choose(page, "Ann");
  await hasCoins(page, 0);
  await admin.locator("#deeds").getByText("A deleted player").waitFor();
});

test("a party link outlasts its giver's absence, says whose it is, and leaves them the leader", async ({ harness }) => {
  const { url } = await harness.serve(harness.world(field()));
  const [ann, bob] = [await harness.page(), await harness.page()];
  await enter(ann, url, "Ann");
  const { link } = await until(ann, () => holm.party());
  const watcher = await harness.join(url, "Cat");
  await ann.goto("about:blank");
  await watcher.getByRole("log").getByText("Ann left").waitFor();

  await bob.goto(`${link}&quality=none`);
  await bob.getByText("You are joining Ann's party.").waitFor();
  await choose(bob, "Bob");
  await enter(ann, url);
  for (const page of [ann, bob]) await until(page, () => holm.party()?.members.join() === "Ann,Bob");
  expect(await ann.evaluate(() => holm.party().link)).toBe(link);
});

test("a shared link loses no guest whom the browser knew, and its invitation serves the next person", async ({
  harness,
}) => {
  const { url, admin } = await club(harness, COINS, "--invite-only");
  await press(admin, "Make a link");
  const field = admin.locator("#invitations-card input[readonly]");
  await field.waitFor();
  const { hash } = new URL(await field.inputValue());
  const [first, second, third] = await harness.tabs(3, WIDE);
  await first.goto(`${url}?quality=none${hash}`);
  await choose(first, "Lea");
  await earn(first);
  await first.close();
  await second.goto(`${url}?quality=none&shared${hash}`);
  await choose(second);
  await second.close();

  await third.goto(`${url}?quality=none${hash}`);
  await choose(third, "Max");
  const menu = await openMenu(third);
  await press(menu, "Sign out");
  await press(menu, "Sign out anyway");
  await third.locator("#name").waitFor();
  await press(third, "I was a guest here");
  await press(third, "Lea");
  await choose(third);
  await hasCoins(third, 1);
});
