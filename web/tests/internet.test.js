import { spawn } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "node:tls";
import { expect, vi } from "vitest";
import { field, test } from "./support/fixtures.js";
import { me, say, until, urlOf } from "./support/harness.js";
import { certify, listen } from "./support/servers.js";

const TINY = { viewport: { width: 320, height: 240 }, ignoreHTTPSErrors: true };
const HALL = { "maps/hall.toml": "terrain.size = 60" };
const PATIENT = { timeout: 120_000 };

/** Unlike the usual host's, this is a secure context. */
const loopback = (port) => `http://127.0.0.1:${port}/`;
const datagrams = (page) => page.evaluate(() => holm.stats().datagrams);

/**
 * Sends a page's datagrams through a relay, which drops those for which `drops` says so. Returns a function that gives the
 * relay a new port towards the server, as a router may.
 */
async function meddle(harness, page, port, drops) {
  const offer = await (await fetch(`${loopback(port)}datagrams`)).json();
  const bind = async (onMessage) => {
    const socket = createSocket("udp4", onMessage).bind(0, "127.0.0.1");
    await once(socket, "listening");
    harness.defer(() => socket.close());
    return socket;
  };
  let [client, outer] = [];
  const inner = await bind((bytes, from) => {
    client = from.port;
    if (!drops()) outer.send(bytes, Number(new URL(offer.url).port), "127.0.0.1");
  });
  const rebind = async () => {
    const socket = await bind((bytes) => socket === outer && !drops() && inner.send(bytes, client, "127.0.0.1"));
    outer = socket;
  };
  await rebind();
  const url = `https://127.0.0.1:${inner.address().port}/play`;
  await page.route("**/datagrams", (route) => route.fulfill({ json: { ...offer, url } }));
  return rebind;
}

async function seesWalk(watcher, walker) {
  const { name, position } = await me(walker);
  await walker.keyboard.down("KeyW");
  await until(watcher, ([name, z]) => holm.entities().find((it) => it.name === name)?.position[2] > z + 2, [
    name,
    position[2],
  ]);
  await walker.keyboard.up("KeyW");
}

test("players on datagrams and on a WebSocket share a map, and the first crosses a portal and leaves", async ({
  harness,
}) => {
  const map = 'portal = [{ to = "hall", around = [0, 40], radius = 10 }]';
  const { port } = await harness.serve(harness.world({ ...field({ world: 'start = "field"', map }), ...HALL }));
  const ann = await harness.join(loopback(port), "Ann");
  const bob = await harness.join(loopback(port), "Bob", "quality=none&transport=websocket");
  await seesWalk(ann, bob);
  await seesWalk(bob, ann);
  await say(ann, "by stream");
  await bob.getByRole("log").getByText("by stream").waitFor();
  expect([(await datagrams(ann)) > 10, await datagrams(bob)]).toEqual([true, 0]);

  await ann.keyboard.down("KeyW");
  await until(ann, () => holm.me()?.map === "hall");
  await until(ann, (count) => holm.stats().datagrams > count + 10, await datagrams(ann));
  await ann.goto("about:blank");
  await bob.getByRole("log").getByText("Ann left").waitFor();
  expect(harness.errors).toEqual([]);
});

test("datagrams carry play through loss, and when they stop the page resumes on a WebSocket", async ({ harness }) => {
  const { port } = await harness.serve(harness.world(field()));
  const [ann, bob] = [await harness.page({ bypassCSP: true }), await harness.join(urlOf(port), "Bob")];
  let [every, count] = [Number.POSITIVE_INFINITY, 0];
  const rebind = await meddle(harness, ann, port, () => ++count % every === 0);
  await ann.goto(`${loopback(port)}?name=Ann&quality=none`);
  await until(ann, () => window.holm?.me() && holm.stats().datagrams > 0);
  // The connection outlives a change of port. With no WebSocket, the page could not make another.
  await ann.evaluate(() => Object.assign(window, { WebSocket: class {}, RealWebSocket: WebSocket }));
  for (let change = 0; change < 4; change++) {
    await rebind();
    await until(ann, (count) => holm.stats().datagrams > count + 20, await datagrams(ann));
  }
  await ann.evaluate(() => Object.assign(window, { WebSocket: RealWebSocket }));
  every = 5;
  await seesWalk(ann, bob);
  await seesWalk(bob, ann);

  const { id } = await me(ann);
  every = 1;
  await until(ann, () => !holm.me());
  await until(ann, () => holm.me());
  const before = await datagrams(ann);
  await seesWalk(bob, ann);
  expect([(await me(ann)).id, await datagrams(ann)]).toEqual([id, before]);
});

test("where UDP is blocked the page joins by WebSocket, and on datagrams it hears why it is ended", async ({
  harness,
}) => {
  const { port, child } = await harness.serve(harness.world(field()));
  const [ann, bob] = [await harness.page({ bypassCSP: true }), await harness.join(loopback(port), "Bob")];
  await meddle(harness, ann, port, () => true);
  await ann.goto(`${loopback(port)}?name=Ann&quality=none`);
  await until(ann, () => window.holm?.me());
  expect(await datagrams(ann)).toBe(0);
  await until(bob, () => holm.stats().datagrams > 0);
  child.kill();
  await bob.locator("#stalled").getByText("The server has stopped.").waitFor();
});

for (const mute of ["datagrams", "stream"]) {
  test(`a WebTransport that opens but carries nothing on its ${mute} leaves the page on its first WebSocket`, async ({
    harness,
  }) => {
    const { port } = await harness.serve(harness.world(field()));
    const [ann, bob] = [await harness.page(), await harness.join(urlOf(port), "Bob")];
    await ann.addInitScript((mute) => {
      window.opened = { sockets: 0, streams: 0 };
      // The socket is held back until the other link is open, so that the page has to choose.
      const { set } = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onopen");
      const { promise: hasStream, resolve } = Promise.withResolvers();
      window.WebSocket = class extends WebSocket {
        number = ++opened.sockets;
        set onopen(handler) {
          set.call(this, handler && (() => hasStream.then(handler)));
        }
      };
      window.WebTransport = class extends WebTransport {
        get datagrams() {
          const { readable, writable } = super.datagrams;
          return { readable: mute === "datagrams" ? new ReadableStream() : readable, writable };
        }
        async createBidirectionalStream() {
          const { readable, writable } = await super.createBidirectionalStream();
          resolve(++opened.streams);
          return { readable, writable: mute === "stream" ? new WritableStream() : writable };
        }
      };
    }, mute);
    await ann.goto(`${loopback(port)}?name=Ann&quality=none`);
    await until(ann, () => window.holm?.me());
    await seesWalk(bob, ann);
    expect([await ann.evaluate(() => opened), await datagrams(ann)]).toEqual([{ sockets: 1, streams: 1 }, 0]);
  });
}

test("the policy lets a page trust a certificate by its hash only where datagrams are offered", async ({ harness }) => {
  const policy = async (...flags) => {
    const { port } = await harness.serve(harness.world(field()), "serve", ...flags);
    return (await fetch(loopback(port))).headers.get("content-security-policy");
  };
  expect(await policy()).toMatch(/connect-src [^;]* https:\/\/127\.0\.0\.1:\d+ 'unsafe-webtransport-hashes';/);
  expect(await policy("--no-datagrams")).not.toContain("webtransport");
});

test("a download that fails is tried again, but not one that the server does not have", async ({ harness }) => {
  const { url } = await harness.serve(harness.world(field()));
  const [ann, bob] = [await harness.page(), await harness.page()];
  const failures = [(route) => route.abort(), (route) => route.fulfill({ status: 502 })];
  await ann.route("**/*.level", (route) => (failures.shift() ?? ((it) => it.continue()))(route));
  await ann.goto(`${url}?name=Ann&quality=none`);
  await until(ann, () => window.holm?.me());
  expect(failures).toEqual([]);

  let asked = 0;
  await bob.route("**/*.level", (route) => ++asked && route.fulfill({ status: 404 }));
  await bob.goto(`${url}?name=Bob&quality=none`);
  await bob.getByText("Part of the world could not be downloaded.").waitFor();
  // The view behind the join screen asks once, and joining may ask once more.
  expect(asked).toBeLessThanOrEqual(2);
});

test("TLS serves the page and its socket, takes a renewed certificate, and tells plain HTTP what to do", async ({
  harness,
}) => {
  const folder = harness.world({});
  const { cert, key } = certify(folder, "first");
  writeFileSync(cert, `\ufeff${readFileSync(cert, "utf8").replaceAll("\n", "\r\n")}`);
  const { port } = await harness.serve(harness.world(field()), "serve", "--tls-cert", cert, "--tls-key", key);
  const ann = await harness.join(`https://holm.test:${port}/`, "Ann", "quality=low", TINY);
  const bob = await harness.join(`https://127.0.0.1:${port}/`, "Bob", "quality=none", TINY);
  await seesWalk(ann, bob);
  await say(ann, "é".repeat(300));
  await bob.getByRole("log").getByText("é".repeat(300)).waitFor();
  expect([await datagrams(ann), (await datagrams(bob)) > 0, harness.errors]).toEqual([0, true, []]);
  expect(await (await fetch(loopback(port))).text()).toContain("This server speaks HTTPS");

  const subject = async () => {
    const socket = connect({ host: "127.0.0.1", port, rejectUnauthorized: false });
    await once(socket, "secureConnect");
    const name = socket.getPeerCertificate().subject.CN;
    socket.destroy();
    return name;
  };
  writeFileSync(key, "half written");
  expect(await subject()).toBe("first");
  certify(folder, "second");
  expect(await subject()).toBe("second");
  await seesWalk(bob, ann);
});

test.skipIf(!process.env.HOLM_NGINX)(
  "nginx, set up as the guide says, serves it under a prefix",
  async ({ harness }) => {
    const [folder, spare] = [harness.world({}), await listen(harness)];
    const [{ cert, key }, front] = [certify(folder, "holm.test"), spare.address().port];
    const url = `https://holm.test:${front}/isles/`;
    const flags = ["--public-url", url, "--trusted-proxy", "127.0.0.1", "--max-per-address", "2"];
    const { port, ownerPass } = await harness.serve(harness.world(field()), "serve", ...flags);
    const guide = readFileSync(join(import.meta.dirname, "../../docs/internet.md"), "utf8");
    const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((it) => `${it}_temp_path ${folder};`);
    // Every client here is on loopback, so this stands in for another proxy, which says where they are.
    const config = `daemon off; master_process off; pid ${folder}/pid; events {}
    http { access_log off; ${temporary.join(" ")} set_real_ip_from 127.0.0.1; real_ip_header user-agent;
      server { listen 127.0.0.1:${front} ssl; ssl_certificate ${cert}; ssl_certificate_key ${key};
        ${/```nginx\n([^`]+)/.exec(guide)[1].replace("7700", port)} } }`;
    writeFileSync(join(folder, "nginx.conf"), config);
    await once(spare.close(), "close");
    const nginx = spawn(process.env.HOLM_NGINX, ["-e", "stderr", "-c", join(folder, "nginx.conf")], {
      stdio: "inherit",
    });
    harness.defer(() => nginx.kill() && once(nginx, "exit"));
    await vi.waitFor(() => fetch(loopback(front)), PATIENT);

    const home = (address) => ({ ...TINY, userAgent: address, extraHTTPHeaders: { "x-forwarded-for": "192.0.2.99" } });
    const owner = await harness.page(home("192.0.2.1"));
    await owner.goto(`${url}?name=Olga&quality=low${ownerPass}`);
    await until(owner, () => window.holm?.stats().characters === 1);
    await seesWalk(owner, await harness.join(url, "Ann", "quality=none", home("192.0.2.1")));
    expect(harness.errors).toEqual([]);
    const third = await harness.page(home("192.0.2.1"));
    await third.goto(`${url}?name=Bob&quality=none`);
    await third.locator("#status").getByText("Too many connections are coming from your network.").waitFor();
    await harness.join(url, "Cat", "quality=none", home("192.0.2.2"));
    expect((await third.goto(`${url}metrics`)).status()).toBe(403);
    expect((await owner.goto(`${url}admin`)).status()).toBe(200);
    await owner.getByText("Cat").first().waitFor();
  },
);

test("only a site that is named may frame the game, and no other may open its sockets", async ({ harness }) => {
  const frame = ({ url }, response) =>
    response.setHeader("content-type", "text/html").end(`<iframe src="${url.slice(1)}"></iframe>`);
  const [friend, foe] = [await listen(harness, frame), await listen(harness, frame)].map((it) =>
    urlOf(it.address().port),
  );
  const { port, url } = await harness.serve(harness.world(field()), "serve", "--embed-in", friend);
  const page = await harness.page();
  await page.goto(`${friend}${url}?name=Ann&quality=none`);
  await until(page.frames()[1], () => window.holm?.me());
  await page.goto(`${foe}${url}?name=Ann&quality=none`);
  await vi.waitFor(() => expect(harness.errors.join()).toContain("frame-ancestors"), PATIENT);

  const offer = await (await fetch(`${loopback(port)}datagrams`)).json();
  const open = async ([socketUrl, { url, hash }]) => {
    const socket = new Promise((onopen, onerror) => Object.assign(new WebSocket(socketUrl), { onopen, onerror }));
    const { ready } = new WebTransport(url, {
      serverCertificateHashes: [{ algorithm: "sha-256", value: new Uint8Array(hash) }],
    });
    return (await Promise.allSettled([socket, ready])).map(({ status }) => status);
  };
  const elsewhere = foe.replace("holm.test", "elsewhere.localhost");
  for (const [origin, outcome] of [
    [elsewhere, "rejected"],
    [`${loopback(port)}?quality=none`, "fulfilled"],
  ]) {
    await page.goto(origin);
    expect(await page.evaluate(open, [`ws://127.0.0.1:${port}/play`, offer])).toEqual([outcome, outcome]);
  }
});

test("a recording is watched with a free camera, paused, sped up and wound back", async ({ harness }) => {
  const file = join(harness.world({}), "walk.holm");
  const { url, child } = await harness.serve(harness.world(field()), "serve", "--record", file);
  const ann = await harness.join(url, "Ann");
  await ann.keyboard.down("KeyW");
  await until(ann, () => holm.me().position[2] > 25);
  await ann.keyboard.up("KeyW");
  await until(ann, (count) => holm.stats().snapshots > count + 40, await ann.evaluate(() => holm.stats().snapshots));
  const end = (await me(ann)).position[2];
  await ann.close();
  child.kill();
  await once(child, "exit");

  let printed = "";
  harness.run("replay", file).stdout.on("data", (more) => (printed += more));
  await vi.waitFor(() => expect(printed).toMatch(/identical state.*Ctrl-C/s), PATIENT);
  const page = await harness.page({ viewport: { width: 640, height: 360 } });
  await page.goto(`${urlOf(/:(\d+)\//.exec(printed)[1])}?quality=low`);
  await until(page, () => window.holm?.stats().characters > 0);
  await page.getByLabel("Speed").selectOption("8");
  const time = page.getByLabel("Time");
  const last = await time.getAttribute("max");
  const playsToTheEnd = () => expect.poll(() => time.inputValue(), PATIENT).toBe(last);
  await playsToTheEnd();
  await page.getByRole("button", { name: "Play", exact: true }).waitFor();
  // Ann has left by the last tick.
  await time.fill(String(last - 30));
  await until(page, (end) => Math.abs(holm.entities()[0]?.position[2] - end) < 0.05, end);

  await time.fill("180");
  await until(page, (end) => holm.entities()[0]?.position[2] < end - 5, end);
  await page.getByText("00:03 /").waitFor();
  const start = await page.evaluate(() => document.activeElement.blur() ?? holm.camera().position);
  await page.keyboard.down("KeyS");
  await until(page, (z) => holm.camera().position[2] < z - 20, start[2]);
  await page.keyboard.up("KeyS");
  expect(await page.getByText("00:03 /").count()).toBe(1);
  await page.getByLabel("Speed").selectOption("0.1");
  await page.getByRole("button", { name: "Play", exact: true }).click();
  await page.getByRole("button", { name: "Pause" }).click();
  await page.getByLabel("Speed").selectOption("2");
  await page.keyboard.press("Space");
  await playsToTheEnd();
  expect(harness.errors).toEqual([]);
});
