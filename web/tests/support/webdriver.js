// Firefox and WebKit, each through its own WebDriver and on a virtual screen, where they can draw.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Builder } from "selenium-webdriver";

const { HOLM_XVFB, HOLM_FIREFOX, HOLM_GECKODRIVER, HOLM_WEBKIT_DRIVER, HOLM_PULSEAUDIO } = process.env;
const PATIENCE_MS = 120_000;
const FIREFOX_PREFERENCES = {
  "webgl.force-enabled": true,
  "media.navigator.streams.fake": true,
  "media.navigator.permission.disabled": true,
  // Everything but loopback goes to a proxy that is not there, so the browser calls nobody.
  "network.proxy.type": 2,
  "network.proxy.autoconfig_url": 'data:,function FindProxyForURL() { return "PROXY 127.0.0.1:9"; }',
  "network.proxy.failover_direct": false,
  "network.proxy.allow_bypass": false,
};

export const BROWSERS = {
  Firefox: {
    driver: HOLM_XVFB && HOLM_PULSEAUDIO && HOLM_FIREFOX && HOLM_GECKODRIVER,
    flags: ["--websocket-port=0"],
    capabilities: {
      browserName: "firefox",
      "moz:firefoxOptions": { binary: HOLM_FIREFOX, prefs: FIREFOX_PREFERENCES },
    },
  },
  WebKit: {
    driver: HOLM_XVFB && HOLM_WEBKIT_DRIVER,
    flags: [],
    capabilities: { browserName: "MiniBrowser" },
    // Its sandbox cannot start as root.
    env: process.getuid?.() === 0 && { WEBKIT_DISABLE_SANDBOX_THIS_IS_DANGEROUS: "1" },
  },
};

export async function startBrowser(harness, name) {
  const { driver, flags, capabilities, env } = BROWSERS[name];
  const start = (program, args, options) => {
    const child = spawn(program, args, options);
    const exited = once(child, "exit");
    harness.defer(() => child.kill() && exited);
    return child;
  };
  const screen = start(HOLM_XVFB, "-displayfd 1 -nolisten tcp -screen 0 640x520x24".split(" "), {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [display] = await once(screen.stdout, "data");
  const spare = createServer().listen(0, "127.0.0.1");
  await once(spare, "listening");
  const { port } = spare.address();
  await once(spare.close(), "close");
  const variables = { ...process.env, ...env, DISPLAY: `:${String(display).trim()}`, HOME: harness.world({}) };
  if (name === "Firefox") {
    // It plays and records nothing without a sound device.
    const socket = join(variables.HOME, "pulse");
    const modules = ["--load=module-null-sink", `--load=module-native-protocol-unix auth-anonymous=1 socket=${socket}`];
    start(HOLM_PULSEAUDIO, ["-n", "--exit-idle-time=-1", "--use-pid-file=no", ...modules], {
      stdio: "ignore",
      env: variables,
    });
    while (!existsSync(socket)) await sleep(50);
    variables.PULSE_SERVER = `unix:${socket}`;
  }
  start(driver, [`--port=${port}`, ...flags], { stdio: "ignore", env: variables });
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/status`).catch(() => {}))) await sleep(50);
  const browser = await new Builder().usingServer(url).withCapabilities(capabilities).build();
  harness.defer(() => browser.quit());
  await browser.manage().setTimeouts({ script: PATIENCE_MS });
  /** Waits for a function of the page to be truthy, and returns its value. */
  const until = (condition, argument) =>
    browser.wait(() => browser.executeScript(condition, argument), PATIENCE_MS, `gave up waiting for ${condition}`, 50);
  return { browser, until };
}
