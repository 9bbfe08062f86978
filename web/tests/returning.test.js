import { createHmac, generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { expect } from "vitest";
import { COINS, enter, hasCoins } from "./support/club.js";
import { test } from "./support/fixtures.js";
import { me, say, until, urlOf } from "./support/harness.js";

test("a guest comes back as they were, and a password takes them to another device", async ({ harness }) => {
  const { url } = await harness.serve(harness.world(COINS));
  const [laptop, phone, addresses] = [await harness.page(), await harness.page(), []];
  for (const event of ["request", "websocket"]) laptop.on(event, (it) => addresses.push(it.url()));
  await enter(laptop, url, "Ann");
  await say(laptop, "/earn");
  await hasCoins(laptop, 1);
  expect(await enter(laptop, url)).toMatchObject({ name: "Ann", position: [30, 0, 40] });
  await laptop.getByRole("button", { name: "Your account" }).click();
  await laptop.locator("#account").getByLabel("New password").fill("a long password");
  await laptop.getByRole("button", { name: "Add", exact: true }).click();
  await laptop.getByText("Your password is set.").waitFor();
  expect(addresses.filter((address) => /[\da-f]{64}/.test(address))).toEqual([]);

  await phone.goto(`${url}?quality=none`);
  await phone.locator("#name").fill("ann");
  await phone.keyboard.press("Enter");
  await phone.getByText("“ann” is taken").waitFor();
  await phone.getByRole("button", { name: "Join", exact: true }).click();
  await until(phone, () => holm.me()?.name === "ann 2");
  await phone.reload();
  await phone.getByRole("button", { name: "Sign in as someone else" }).click();
  for (const password of ["not it at all", "a long password"]) {
    await phone.getByLabel("Name", { exact: true }).fill("Ann");
    await phone.getByLabel("Password", { exact: true }).fill(password);
    await phone.keyboard.press("Enter");
    if (password.startsWith("not")) await phone.getByText("do not go together").waitFor();
  }
  await phone.getByText("Welcome back Ann", { exact: true }).waitFor();
  await phone.getByRole("button", { name: "Continue" }).click();
  await hasCoins(phone, 1);
  await laptop.getByText("another tab or device").waitFor();

  await phone.getByRole("button", { name: "Your account" }).click();
  await phone.getByRole("button", { name: "Sign out" }).click();
  await phone.getByRole("button", { name: "I was a guest here" }).click();
  await phone.getByRole("button", { name: "ann 2" }).click();
  await phone.getByRole("button", { name: "Continue" }).click();
  await until(phone, () => holm.me()?.name === "ann 2");
});

test("the older of two tabs says why it stopped, and plays on as another guest", async ({ harness }) => {
  const { url } = await harness.serve(harness.world(COINS));
  const [older, newer] = await harness.tabs(2);
  const { id } = await enter(older, url, "Ann");
  expect((await enter(newer, url)).id).toBe(id);
  await older.getByText("You have joined from another tab or device").waitFor();
  await older.getByRole("button", { name: "Play on as another guest" }).click();
  await until(older, () => window.holm?.me()?.name === "Ann 2");
  await until(newer, () => holm.me().name === "Ann" && holm.entities()[0]?.name === "Ann 2");
  expect(harness.errors).toEqual([]);
});

test("a cut or silent link resumes with the same avatar, and a restart needs no help", async ({ harness }) => {
  const folder = harness.world(COINS);
  let server = await harness.serve(folder);
  const sockets = new Set();
  const relay = createServer((outer) => {
    const inner = connect(server.port, "127.0.0.1");
    outer.pipe(inner).pipe(outer);
    for (const end of [inner, outer]) sockets.add(end.on("error", () => [inner, outer].map((it) => it.destroy())));
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  harness.defer(() => relay.close());
  const page = await harness.join(urlOf(relay.address().port), "Ann");
  await say(page, "/earn");
  await hasCoins(page, 1);
  const { id } = await me(page);
  let opened = 0;
  page.on("websocket", () => opened++);
  const comeBack = async (disturb) => {
    const before = opened;
    await disturb();
    await expect.poll(() => opened, { timeout: 60_000 }).toBeGreaterThan(before);
    return until(page, () => holm.me());
  };
  expect((await comeBack(() => [...sockets].map((it) => it.destroy()))).id).toBe(id);
  expect((await comeBack(() => [...sockets].map((it) => it.unpipe()))).id).toBe(id);
  await hasCoins(page, 1);

  for (const [signal, coins] of [
    ["SIGTERM", 2],
    ["SIGKILL", 3],
  ]) {
    await say(page, "/earn");
    await hasCoins(page, coins);
    server.child.kill(signal);
    await Promise.all([once(server.child, "exit"), page.getByText("Reconnecting…").waitFor()]);
    server = await harness.serve(folder);
    expect(await until(page, () => holm.me())).toMatchObject({ name: "Ann", position: [30, 0, 40] });
    await hasCoins(page, coins);
  }
  expect(await page.getByText("Ann joined").count()).toBe(3);
});

test("players choose an avatar, which others see and which is kept", async ({ harness }) => {
  const { url } = await harness.serve();
  const ann = await harness.page();
  await ann.goto(`${url}?quality=none`);
  await ann.getByLabel("Captain").check();
  await ann.locator("#name").fill("Ann");
  await ann.keyboard.press("Enter");
  await until(ann, () => holm.me()?.avatar === "captain");
  const bob = await harness.page({ viewport: { width: 200, height: 150 } });
  await bob.goto(`${url}?name=Bob&quality=low&avatar=sailor`);
  await until(
    bob,
    () => window.holm?.me()?.avatar === "sailor" && holm.entities().some((it) => it.avatar === "captain"),
  );
  await until(bob, () => holm.stats().characters > 0);
  await ann.reload();
  expect(await ann.getByLabel("Captain").isChecked()).toBe(true);
  expect(harness.errors).toEqual([]);
});

test.for(["HS256", "RS256", "ES256"])("the host's site signs a player in with %s", async (alg, { harness }) => {
  const secret = "a secret that the site and Holm share";
  const pair =
    alg === "RS256"
      ? generateKeyPairSync("rsa", { modulusLength: 2048 })
      : generateKeyPairSync("ec", { namedCurve: "P-256" });
  const folder = harness.world({
    ...COINS,
    key: alg === "HS256" ? secret : pair.publicKey.export({ type: "spki", format: "pem" }),
  });
  const { url } = await harness.serve(folder, "serve", "--invite-only", "--jwt-key", join(folder, "key"));
  const claims = { sub: "7", name: "Dr <Ann>", aud: "holm", exp: 4e9 };
  const body = [{ alg, typ: "JWT" }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  const signature =
    alg === "HS256"
      ? createHmac("sha256", secret).update(body).digest()
      : sign("sha256", Buffer.from(body), { key: pair.privateKey, dsaEncoding: "ieee-p1363" });
  const page = await harness.page();
  await page.goto(url);
  await page.getByText("needs an invitation link").waitFor();
  await page.goto("about:blank");
  await page.setContent(
    `<form method="post" action="${url}?quality=none"><button name="jwt" value="${body}.${signature.toString("base64url")}">Play`,
  );
  await page.getByRole("button").click();
  for (let visit = 0; visit < 2; visit++) {
    await page.getByRole("button", { name: "Continue" }).click();
    expect((await until(page, () => holm.me())).name).toBe("Dr <Ann>");
    await page.reload();
  }
});
