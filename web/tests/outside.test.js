import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { expect } from "vitest";
import { field, test } from "./support/fixtures.js";
import { say } from "./support/harness.js";
import { callWebhook, SECRETS } from "./support/outside.js";

Object.assign(process.env, SECRETS);

/** Starts a service on loopback, which notes the paths that it is asked for. */
async function service(harness, answer) {
  const paths = [];
  const server = createServer((request, response) => paths.push(request.url) && answer(request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  harness.defer(() => server.close().closeAllConnections());
  return { paths, origin: `http://127.0.0.1:${server.address().port}` };
}

test("fetch keeps to its hosts and its limits, and hides its secrets", async ({ harness }) => {
  const other = await service(harness, (_, response) => response.end("reached"));
  const own = await service(harness, async (request, response) => {
    const replies = {
      "/echo": async () =>
        response.end(
          `${request.method} ${request.headers.authorization === SECRETS.HOLM_SECRET_KEY} ${await request.toArray()}`,
        ),
      "/latin": () => response.writeHead(404, { "content-type": "text/plain; charset=latin1" }).end(Buffer.of(233)),
      "/away": () => response.writeHead(307, { location: other.origin }).end(),
      "/loop": () => response.writeHead(307, { location: "/loop" }).end(),
      "/bomb": () => response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(Buffer.alloc(50e6))),
      "/slow": () => response.write("never the end"),
    };
    await replies[request.url]();
  });
  const files = {
    ...field({ world: `script = "main.ts"\nfetch = { hosts = ["${own.origin}"], secrets = ["KEY"] }` }),
    "main.ts": `import { map, world } from "holm";
      const post = { method: "POST", headers: { authorization: world.secret("KEY") }, body: "key " + world.secret("KEY") };
      const get = (path) => fetch("${own.origin}/" + path, path === "echo" ? post : {})
        .then(async (reply) => reply.status + " " + (await reply.text()), (error) => error.message);
      map.onCommand("all", async (player) => {
        const answers = await Promise.all(["echo", "latin", "away", "loop", "bomb", "slow"].map(get));
        const flood = await Promise.all(Array(150).fill("latin").map(get));
        player.objective([...answers, flood.at(-1)].join("|"));
      });`,
  };
  const page = await harness.join((await harness.serve(harness.world(files))).url, "Ann");
  await say(page, "/all");
  const expected = [
    /^200 POST true key \[secret\]$/,
    /^404 é$/,
    /redirected, is not among/,
    /more than 5 times/,
    /over 2 MiB/,
    /within 10 s/,
    /requests/,
  ];
  expect((await page.locator(".objective").textContent()).split("|")).toEqual(
    expected.map((it) => expect.stringMatching(it)),
  );
  expect(other.paths).toEqual([]);
});

test("a webhook takes only what is signed, and each event once", async ({ harness }) => {
  const files = {
    ...field({
      world: `script = "main.ts"
        data.world.paid = 0
        webhooks = { sale = { secret = "HOOK" }, hub = { secret = "HOOK", scheme = "github" }, pay = { secret = "HOOK", scheme = "stripe" } }`,
    }),
    "main.ts": `import { map, world } from "holm";
      for (const name of ["sale", "hub", "pay"]) world.onWebhook(name, (call) => world.update((data) => (data.paid += call.json().sum)));
      map.onJoin((player) => player.objective("Paid " + world.data.paid));`,
  };
  const folder = harness.world(files);
  const { port, child } = await harness.serve(folder);
  const sale = (id, options) => callWebhook(port, id, '{"sum":1}', options);
  expect(await Promise.all([sale("a"), sale("b"), sale("c", { secret: "guess" }), sale("d", { age: 900 })])).toEqual([
    200, 200, 401, 401,
  ]);
  expect([await sale("a"), await callWebhook(port, "e", "x".repeat(2 ** 20 + 1))]).toEqual([200, 413]);

  const sign = (text) => createHmac("sha256", SECRETS.HOLM_SECRET_HOOK).update(text).digest("hex");
  const post = async (name, headers, body) =>
    (await fetch(`http://127.0.0.1:${port}/webhooks/${name}`, { method: "POST", headers, body })).status;
  const [ten, hundred, time] = ['{"sum":10}', '{"id":"evt","sum":100}', Math.floor(Date.now() / 1000)];
  expect(await post("hub", { "x-hub-signature-256": `sha256=${sign(ten)}` }, ten)).toBe(200);
  expect(await post("hub", { "x-hub-signature-256": `sha256=${sign(ten)}` }, hundred)).toBe(401);
  expect(await post("pay", { "stripe-signature": `t=${time},v1=${sign(`${time}.${hundred}`)}` }, hundred)).toBe(200);
  expect([await post("pay", {}, hundred), await post("other", {}, "")]).toEqual([401, 404]);

  child.kill("SIGKILL");
  await once(child, "exit");
  const page = await harness.join((await harness.serve(folder)).url, "Ann");
  expect(await page.locator(".objective").textContent()).toBe("Paid 112");
});
