import { createHash, generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { text } from "node:stream/consumers";
import { expect } from "vitest";
import { field, test } from "./support/fixtures.js";
import { say, until } from "./support/harness.js";
import { listen } from "./support/servers.js";

const SCRIPT =
  'import { map } from "holm";\nmap.onCommand("count", (player) => player.toast("Count " + ++player.data.count));';

/** An OpenID Connect provider that signs in whoever `claims` describes, and checks what its client sends. */
async function startProvider(harness) {
  const [keys, codes] = [generateKeyPairSync("rsa", { modulusLength: 2048 }), new Map()];
  const provider = { claims: {}, signingKey: keys.privateKey };
  const encode = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
  const server = await listen(harness, async (request, answer) => {
    const { pathname, searchParams: query } = new URL(request.url, issuer);
    const reply = (value, status = 200) =>
      answer.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
    if (pathname === "/keys") return reply({ keys: [keys.publicKey.export({ format: "jwk" })] });
    if (pathname === "/authorize") {
      const back = new URLSearchParams({ code: randomUUID(), state: query.get("state") });
      codes.set(back.get("code"), query);
      return answer.writeHead(302, { location: `${query.get("redirect_uri")}?${back}` }).end();
    }
    if (pathname !== "/token") {
      const endpoints = {
        authorization_endpoint: `${issuer}/authorize`,
        token_endpoint: `${issuer}/token`,
        jwks_uri: `${issuer}/keys`,
      };
      return reply({
        issuer,
        ...endpoints,
        response_types_supported: ["code"],
        subject_types_supported: ["public"],
        id_token_signing_alg_values_supported: ["RS256"],
      });
    }
    const form = new URLSearchParams(await text(request));
    const asked = codes.get(form.get("code"));
    const isRight =
      codes.delete(form.get("code")) &&
      request.headers.authorization === `Basic ${btoa("holm:secret")}` &&
      asked.get("redirect_uri") === form.get("redirect_uri") &&
      asked.get("code_challenge") === createHash("sha256").update(form.get("code_verifier")).digest("base64url");
    if (!isRight) return reply({ error: "invalid_grant" }, 400);
    const now = Math.floor(Date.now() / 1000);
    const signed = `${encode({ alg: "RS256" })}.${encode({ iss: issuer, aud: "holm", iat: now, exp: now + 600, nonce: asked.get("nonce"), ...provider.claims })}`;
    reply({
      access_token: "a",
      token_type: "bearer",
      id_token: `${signed}.${sign("sha256", Buffer.from(signed), provider.signingKey).toString("base64url")}`,
    });
  });
  const issuer = `http://127.0.0.1:${server.address().port}`;
  harness.env.HOLM_OIDC_CLIENT_SECRET = "secret";
  return Object.assign(provider, {
    flags: ["--oidc-issuer", issuer, "--oidc-client-id", "holm", "--oidc-name", "School"],
  });
}

async function signIn(harness, url) {
  const page = await harness.page();
  await page.goto(`${url}?quality=none`);
  await page.getByRole("button", { name: "Sign in with School" }).click();
  return page;
}

async function count(page, expected) {
  await until(page, () => window.holm?.me());
  await say(page, "/count");
  await page.getByText(`Count ${expected}`).waitFor();
}

test("a guest links to the provider, and has their progress on another device", async ({ harness }) => {
  const provider = await startProvider(harness);
  const files = { ...field({ world: "data.player.count = 0", map: 'script = "m.ts"' }), "m.ts": SCRIPT };
  const { url } = await harness.serve(harness.world(files), "serve", ...provider.flags);
  const link = async (name) => {
    const page = await harness.page();
    await page.goto(`${url}?quality=none`);
    await page.getByLabel("What is your name?").fill(name);
    await page.keyboard.press("Enter");
    await count(page, 1);
    await page.getByRole("button", { name: "Your account" }).click();
    await page.getByRole("button", { name: "Link this player to School" }).click();
    return page;
  };
  provider.claims = { sub: "7", preferred_username: "ann@school.example", given_name: "Ann" };
  const laptop = await link("Annie");
  await laptop.getByRole("button", { name: "Continue" }).first().click();
  await count(laptop, 2);
  expect(laptop.url()).toBe(`${url}?quality=none`);
  await laptop.close();
  const phone = await signIn(harness, url);
  await phone.getByRole("button", { name: "Continue" }).first().click();
  await count(phone, 3);
  expect(await phone.evaluate(() => holm.me().name)).toMatch(/^Ann(ie)?$/);

  const other = await link("Bob");
  await other.getByText("That account already has a player here").waitFor();
  await other.getByRole("button", { name: "Continue" }).first().click();
  await count(other, 2);
});

test("a false token signs nobody in, and a true one is no invitation unless the host says so", async ({ harness }) => {
  const provider = await startProvider(harness);
  const serve = (...flags) =>
    harness.serve(harness.world(field()), "serve", "--invite-only", ...provider.flags, ...flags);
  const [admitting, closed, key] = [await serve("--oidc-admits"), await serve(), provider.signingKey];
  const wrongKey = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey;
  for (const [claims, signingKey] of [
    [{ aud: "other" }, key],
    [{ nonce: "old" }, key],
    [{ exp: 1 }, key],
    [{ iss: "https://holm.test" }, key],
    [{}, wrongKey],
  ]) {
    Object.assign(provider, { claims: { sub: "7", name: "Ann", ...claims }, signingKey });
    const page = await signIn(harness, admitting.url);
    await page.getByText("That sign-in has failed").waitFor();
    await page.close();
  }
  provider.signingKey = key;
  const outside = await signIn(harness, closed.url);
  await outside.locator("#returning-name", { hasText: "Ann" }).waitFor();
  expect(await outside.locator("#join-note").textContent()).toContain("needs an invitation link");
  const inside = await signIn(harness, admitting.url);
  await inside.getByRole("button", { name: "Continue" }).first().click();
  expect(await until(inside, () => window.holm?.me()?.name)).toBe("Ann");
});
