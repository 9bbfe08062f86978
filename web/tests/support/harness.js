import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { decode } from "fast-png";
import { chromium } from "playwright-core";
import { EXECUTABLE, ROOT } from "./build.js";

/** Not `localhost`, so that pages are as insecure a context as they are on a LAN. It resolves to loopback. */
const HOST = "holm.test";
const PATIENCE_MS = 120_000;

export const BUNDLED = join(ROOT, "worlds/isles");

/** Owns the servers, folders and browser of one test. */
export class Harness {
  errors = [];
  /** A server keeps the files of only two versions of its world, so quick edits can outrun a page that is fetching one. */
  mayMissOldVersions = false;
  /** Variables for the servers that it runs. */
  env = {};
  /** More flags for its browser. */
  browserFlags = [];
  #cleanups = [];
  #browser;

  /** `files` maps each path to its text or bytes, or to `{ copy: path }`. */
  world(files) {
    const folder = mkdtempSync(join(tmpdir(), "holm-test-"));
    this.defer(() => rmSync(folder, { recursive: true, force: true }));
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      if (typeof content.copy === "string") cpSync(content.copy, join(folder, path), { recursive: true });
      else writeFileSync(join(folder, path), content);
    }
    return folder;
  }

  /** A world keeps its data in its own folder, and the bundled one in a fresh one. */
  async serve(folder, command = "serve", ...flags) {
    const child = this.run(
      command,
      ...(folder ? [folder] : ["--data", this.world({})]),
      ...(flags.includes("--listen") ? [] : ["--listen", "127.0.0.1:0"]),
      ...flags,
    );
    const banner = await new Promise((resolve, reject) => {
      let text = "";
      child.stdout.on("data", (more) => {
        text += more;
        if (text.includes("Ctrl-C") && text.endsWith("\n\n")) resolve(text);
      });
      child.on("close", () => reject(new Error(`the server did not start: ${child.log}`)));
    });
    const port = Number(/:(\d+)\//.exec(banner)[1]);
    return { port, url: urlOf(port), child, banner, ownerPass: /#owner=\w+/.exec(banner)?.[0] };
  }

  run(...args) {
    const child = spawn(EXECUTABLE, args, { stdio: ["ignore", "pipe", "pipe"], env: { ...process.env, ...this.env } });
    child.log = "";
    child.stderr.on("data", (more) => {
      child.log += more;
      process.stderr.write(more);
    });
    const exited = once(child, "exit");
    this.defer(() => child.kill() && exited);
    return child;
  }

  async page(options = {}) {
    return (await this.tabs(1, options))[0];
  }

  /** Pages that share one browser's storage. */
  async tabs(count, options = {}) {
    if (!this.#browser) {
      const args = [
        `--host-resolver-rules=MAP ${HOST} 127.0.0.1, MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
        "--no-proxy-server",
        "--enable-unsafe-swiftshader",
        ...this.browserFlags,
      ];
      this.#browser = await chromium.launch({ executablePath: findChromium(), args });
      this.defer(() => this.#browser.close());
    }
    const context = await this.#browser.newContext({ viewport: { width: 640, height: 400 }, ...options });
    context.setDefaultTimeout(PATIENCE_MS);
    context.on("weberror", (error) => this.errors.push(error.error().message));
    // A Chromium that is newer than the server knows may still complain of this keyword.
    const isError = (message) => message.type() === "error" && !message.text().includes("unsafe-webtransport-hashes");
    context.on("console", (message) => {
      const [text, { url }] = [message.text(), message.location()];
      const isMissing = text.includes("status of 404");
      if (!isError(message) || (isMissing && this.mayMissOldVersions && /\/world\/\w+\./.test(url))) return;
      this.errors.push(isMissing ? `${text}: ${url}` : text);
    });
    return Promise.all(Array.from({ length: count }, () => context.newPage()));
  }

  async join(url, name, query = "quality=none", options = {}) {
    const page = await this.page(options);
    await page.goto(`${url}?name=${encodeURIComponent(name)}&${query}`);
    await until(page, () => window.holm?.me());
    return page;
  }

  defer(cleanup) {
    this.#cleanups.unshift(cleanup);
  }

  async close() {
    for (const cleanup of this.#cleanups) await cleanup();
  }
}

export function urlOf(port) {
  return `http://${HOST}:${port}/`;
}

/** Waits for a function of the page to be truthy, and returns its value. It polls on a timer: frames may be rare. */
export async function until(page, condition, argument) {
  return (await page.waitForFunction(condition, argument, { polling: 20 })).jsonValue();
}

export async function say(page, text) {
  await page.keyboard.press("Enter");
  await page.keyboard.insertText(text);
  await page.keyboard.press("Enter");
}

export function me(page) {
  return page.evaluate(() => holm.me());
}

/** A `picture` that was drawn after this call. */
export async function freshPicture(page) {
  await until(page, (frames) => holm.stats().frames > frames + 2, await page.evaluate(() => holm.stats().frames));
  return picture(page);
}

/** What is on the screen: `at` gives a pixel's red, green and blue. */
export async function picture(page) {
  const showHud = (display) =>
    page.locator("#hud").evaluateAll((all, display) => all[0]?.style.setProperty("display", display), display);
  await showHud("none");
  const { width, height, channels, data } = decode(await page.screenshot());
  await showHud("");
  const at = (x, y) => [0, 1, 2].map((part) => data[(y * width + x) * channels + part]);
  /** The share of a box's pixels that pass a test. The box is in shares of the picture. */
  const share = ([left, top, right, bottom], test) => {
    let [passed, all] = [0, 0];
    for (let y = Math.floor(top * height); y < bottom * height; y++) {
      for (let x = Math.floor(left * width); x < right * width; x++, all++) passed += Number(test(at(x, y), x, y));
    }
    return passed / all;
  };
  return { at, share };
}

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const candidates = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return process.env.HOLM_CHROMIUM ?? candidates.find(existsSync);
}
