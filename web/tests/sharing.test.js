import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { field, test } from "./support/fixtures.js";
import { say, until, urlOf } from "./support/harness.js";
import { png } from "./support/models.js";
import { freePorts, startProgram } from "./support/servers.js";

const { HOLM_SSHD: SSHD, HOLM_SSH: SSH, HOLM_NSS_WRAPPER: NSS_WRAPPER } = process.env;
const POLL = { timeout: 120_000 };
const IS_WINDOWS = process.platform === "win32";

/** Makes a script the only program that the server can find. */
function install(harness, name, line) {
  const folder = harness.world({ [name]: `#!/bin/sh\n${line}\n` });
  chmodSync(join(folder, name), 0o755);
  harness.env.PATH = folder;
  return folder;
}

const status = (port, path, host = `127.0.0.1:${port}`) =>
  new Promise((resolve) =>
    request({ host: "127.0.0.1", port, path, headers: { host }, agent: false }, (answer) =>
      resolve(answer.resume().statusCode),
    )
      .on("error", () => resolve("closed"))
      .end(),
  );

test.skipIf(IS_WINDOWS)(
  "a quick tunnel gives a link and no trust, is opened again, and ends with the server",
  async ({ harness }) => {
    const folder = harness.world(field());
    harness.env.PATH = folder;
    await expect(harness.serve(folder, "serve", "--share")).rejects.toThrow("brew install cloudflared");
    const bin = install(
      harness,
      "cloudflared",
      `exec "${process.execPath}" "${import.meta.dirname}/support/cloudflared.mjs" "$@"`,
    );
    harness.env.TUNNEL_FILE = join(bin, "tunnel.json");
    const tunnel = () => JSON.parse(readFileSync(harness.env.TUNNEL_FILE, "utf8"));
    const { banner, child, url } = await harness.serve(folder, "edit", "--share", "--no-open");
    const host = () => `tunnel-${tunnel().id}.trycloudflare.com`;
    for (const part of [
      `Anyone can come by https://${host()}/`,
      "█",
      "goes through Cloudflare",
      `https://${host()}/edit#`,
    ])
      expect(banner).toContain(part);
    const asked = [["/metrics"], ["/edit", host()], ["/edit", "holm.test"], ["/edit/file?path=world.toml", host()]];
    expect(await Promise.all(asked.map((it) => status(tunnel().port, ...it)))).toEqual([403, 200, 403, 401]);

    const watch = async (name, address) => {
      const [page, frames] = [await harness.page(), []];
      page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => frames.push(String(payload))));
      await page.goto(`${address}?name=${name}&quality=none`);
      await until(page, () => window.holm?.me());
      return [page, () => frames.some((frame) => frame.includes("unfinished_secret"))];
    };
    const [[author, hasAuthorHeard], [friend, hasFriendHeard]] = [
      await watch("Ann", url),
      await watch("Bob", urlOf(tunnel().port)),
    ];
    expect(await friend.evaluate(() => document.body.dataset.mode)).toBe("serve");
    expect((await until(author, () => holm.party())).link).toContain(`https://${host()}/?party=`);
    writeFileSync(join(folder, "maps/field.toml"), "unfinished_secret = 1");
    await author.getByText("unfinished_secret").first().waitFor();
    await say(author, "Later");
    await friend.getByText("Later").first().waitFor();
    expect([hasAuthorHeard(), hasFriendHeard()]).toEqual([true, false]);

    const first = tunnel().id;
    let printed = "";
    child.stdout.on("data", (more) => (printed += more));
    process.kill(first);
    await expect.poll(() => printed, { timeout: 120_000 }).toMatch(/new link: \S+\n/);
    expect(printed).toContain(`new link: https://${host()}/`);
    expect([tunnel().id === first, await status(tunnel().port, "/edit", host())]).toEqual([false, 200]);
    child.kill();
    await once(child, "exit");
    expect(await status(tunnel().port, "/")).toBe("closed");
  },
);

test.skipIf(!SSHD || !SSH || !NSS_WRAPPER)(
  "ssh to a real server carries players, who are not taken for this machine",
  async ({ harness }) => {
    const [keys, [sshPort, farPort]] = [harness.world({}), await freePorts(harness, 2)];
    const key = join(keys, "key");
    execFileSync(join(dirname(SSH), "ssh-keygen"), ["-q", "-t", "ed25519", "-N", "", "-f", key]);
    writeFileSync(join(keys, "known"), `[127.0.0.1]:${sshPort} ${readFileSync(`${key}.pub`)}`);
    const settings = [
      `ListenAddress 127.0.0.1:${sshPort}`,
      `HostKey ${key}`,
      `AuthorizedKeysFile ${key}.pub`,
      "StrictModes no",
      "PidFile none",
      "PasswordAuthentication no",
      "UsePAM no",
    ];
    writeFileSync(join(keys, "config"), settings.join("\n"));
    // It has a list of users of its own. It never runs as root, for which it would have to be installed.
    const [user, isRoot] = ["player", process.getuid() === 0];
    const uid = isRoot ? 54_321 : process.getuid();
    writeFileSync(join(keys, "passwd"), `${user}:unused:${uid}:${uid}::${keys}:/bin/sh\n`);
    writeFileSync(join(keys, "group"), `${user}:x:${uid}:\n`);
    const [sshd, wrapper] = [join(keys, "sshd"), join(keys, "wrapper.so")];
    copyFileSync(SSHD, sshd);
    copyFileSync(NSS_WRAPPER, wrapper);
    execFileSync("sh", ["-c", 'cp "$1"/../lib/*/libwrap.so.0 "$2" 2>/dev/null || true', "sh", dirname(SSHD), keys]);
    if (isRoot) execFileSync("chown", ["-R", String(uid), keys]);
    const asUser = isRoot ? ["setpriv", `--reuid=${uid}`, `--regid=${uid}`, "--clear-groups"] : [];
    const variables = [
      `LD_LIBRARY_PATH=${keys}`,
      `LD_PRELOAD=${wrapper}`,
      `NSS_WRAPPER_PASSWD=${keys}/passwd`,
      `NSS_WRAPPER_GROUP=${keys}/group`,
    ];
    await startProgram(
      harness,
      "env",
      [...asUser, "env", ...variables, sshd, "-D", "-e", "-f", join(keys, "config")],
      {},
      "Server listening",
    );
    const bin = install(
      harness,
      "ssh",
      `echo $$ > "${keys}/id"; exec "${SSH}" -F none -i "${key}" -o BatchMode=yes -o UserKnownHostsFile="${keys}/known" "$@"`,
    );
    const flags = [
      "--share-via",
      `ssh://${user}@127.0.0.1:${sshPort}`,
      "--share-port",
      String(farPort),
      "--public-url",
      urlOf(farPort),
    ];
    const { banner, child } = await harness.serve(harness.world(field()), "serve", ...flags);
    expect([banner, harness.env.PATH]).toEqual([expect.stringContaining(`Anyone can come by ${urlOf(farPort)}`), bin]);
    const page = await harness.join(urlOf(farPort), "Ann");
    expect([await page.evaluate(() => holm.me().name), await status(farPort, "/metrics")]).toEqual(["Ann", 403]);

    process.kill(Number(readFileSync(join(keys, "id"), "utf8")));
    await expect.poll(() => child.log, POLL).toContain("the tunnel is open again");
    expect(await status(farPort, "/healthz")).toBe(200);
    await expect(harness.serve(harness.world(field()), "serve", ...flags)).rejects.toThrow(
      "remote port forwarding failed",
    );
    child.kill("SIGKILL");
    await expect.poll(() => status(farPort, "/healthz"), POLL).toBe("closed");
    await expect.poll(() => harness.serve(harness.world(field()), "serve", ...flags).then(() => true), POLL).toBe(true);
  },
);

test("a pasted link shows the world's name and picture, and a phone can install it", async ({ harness }) => {
  const world = `name = '"Isle" <b> {{mode}}'\ndescription = "Sail & fight"\npicture = "cover.png"`;
  const { port, url } = await harness.serve(
    harness.world({ ...field({ world }), "cover.png": png(64, () => [9, 9, 200]) }),
  );
  const page = await harness.page();
  await page.goto(`${url}?quality=none`);
  const meta = (name) => page.locator(`meta[property="og:${name}"]`).getAttribute("content");
  expect([await meta("title"), await meta("description")]).toEqual(['"Isle" <b> {{mode}}', "Sail & fight"]);
  const load = (address) =>
    page.evaluate(async (src) => {
      const image = Object.assign(new Image(), { src });
      await image.decode();
      return image.width;
    }, address);
  expect([await meta("image"), await load(await meta("image"))]).toEqual([
    expect.stringContaining(`${urlOf(port)}world/`),
    64,
  ]);
  const { errors, data } = await (await page.context().newCDPSession(page)).send("Page.getAppManifest");
  const { name, icons } = JSON.parse(data);
  expect([errors, name, await load(icons[0].src), harness.errors]).toEqual([[], '"Isle" <b> {{mode}}', 512, []]);
});
