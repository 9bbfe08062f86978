import { once } from "node:events";
import { createServer, get, request } from "node:http";
import { connect } from "node:net";
import { expect } from "vitest";
import { field, test } from "./support/fixtures.js";
import { until, urlOf } from "./support/harness.js";

const TINY = { viewport: { width: 320, height: 240 } };

/** A reverse proxy that serves `port` under `prefix`, and nothing outside it. */
async function proxy(harness, port, prefix) {
  const inner = (url) => (url.startsWith(prefix) ? url.slice(prefix.length - 1) : "/outside-the-prefix");
  const server = createServer((outer, response) => {
    const options = { host: "127.0.0.1", port, path: inner(outer.url), method: outer.method, headers: outer.headers };
    outer.pipe(request(options, (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers))));
  });
  server.on("upgrade", ({ url, headers }, socket) => {
    const upstream = connect(port, "127.0.0.1");
    upstream.write(
      `GET ${inner(url)} HTTP/1.1\r\n${Object.entries(headers)
        .map((header) => `${header.join(": ")}\r\n`)
        .join("")}\r\n`,
    );
    socket.pipe(upstream).pipe(socket);
    for (const end of [socket, upstream]) end.on("error", () => {});
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  harness.defer(() => server.close());
  return server.address().port;
}

test("page, wasm, models and socket all keep a proxy's path prefix", async ({ harness }) => {
  const { port } = await harness.serve(harness.world(field()));
  const page = await harness.join(
    `${urlOf(await proxy(harness, port, "/games/a/"))}games/a/`,
    "Ann",
    "quality=low",
    TINY,
  );
  await until(page, () => holm.stats().characters === 1);
  expect(harness.errors).toEqual([]);
});

test("the client's code is at most 500 kB as served, and cached for good", async ({ harness }) => {
  const { port, url } = await harness.serve(harness.world(field()));
  const page = await harness.join(url, "Ann", "quality=low", TINY);
  const fetched = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  const code = fetched.map((name) => new URL(name).pathname).filter((path) => /\.(js|css|wasm)$/.test(path));
  expect(new Set(code.map((path) => path.split(".").pop()))).toEqual(new Set(["js", "css", "wasm"]));
  expect(fetched.filter((name) => !name.startsWith(url))).toEqual([]);

  let bytes = 0;
  for (const path of code) {
    const [answer] = await once(
      get({ host: "127.0.0.1", port, path, headers: { "accept-encoding": "gzip" } }),
      "response",
    );
    expect(answer.resume().headers["cache-control"]).toBe("public, max-age=31536000, immutable");
    bytes += Number(answer.headers["content-length"]);
  }
  console.log(`client code as served: ${bytes} bytes`);
  expect(bytes).toBeLessThanOrEqual(500_000);
});

test("loading shows progress, and the player enters only when it is done", async ({ harness }) => {
  const { url } = await harness.serve(harness.world(field()));
  const page = await harness.page(TINY);
  const held = new Promise((resolve) => page.route("**/*.glb", resolve));
  await page.goto(`${url}?name=Ann&quality=low`);
  const route = await held;
  await page.getByRole("progressbar").waitFor();
  await until(page, () => holm.stats().bytesIn > 0);
  expect(await page.evaluate(() => holm.me())).toBeUndefined();
  await route.continue();
  await until(page, () => holm.me());
});

test("a closed map gives a reason and a way on, and a stopped server says so", async ({ harness }) => {
  const files = {
    ...field({ world: 'start = "field"' }),
    "maps/loft.toml": "open = true\n[[box]]\nat = [0, 0]\nsize = 9",
  };
  const { url, child } = await harness.serve(harness.world(files));
  const page = await harness.join(url, "Ann", "quality=none&map=loft");
  await until(page, () => holm.me().map === "loft" && Math.abs(holm.me().position[1] - 9) < 0.01);

  await page.goto(`${url}?name=Bob&quality=none&map=cellar`);
  await page.getByText("There is no open map of that name.").waitFor();
  await page.getByRole("button", { name: "Go to the start" }).click();
  await until(page, () => window.holm?.me()?.map === "field");

  child.kill();
  await page.getByText("Reconnecting…").waitFor();
  expect(await page.evaluate(() => holm.me())).toBeUndefined();
});
