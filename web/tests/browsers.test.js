import { createHmac } from "node:crypto";
import { join } from "node:path";
import { decode } from "fast-png";
import { Button, By, Key } from "selenium-webdriver";
import { expect } from "vitest";
import { field, test } from "./support/fixtures.js";
import { until as untilChromium } from "./support/harness.js";
import { synthesise, useMicrophone } from "./support/speech.js";
import { BROWSERS, startBrowser } from "./support/webdriver.js";

const SECRET = "a secret of at least thirty-two characters";
const FILES = {
  ...field({
    world: 'start = "field"\nvoice = true',
    map: `portal = [{ to = "hall", around = [0, 9], radius = 3 }]
      box = [{ at = [0, 16], size = [60, 30, 1], colour = "#f00" }]`,
  }),
  "maps/hall.toml": "terrain = { size = 400 }",
  key: SECRET,
};

function signedToken() {
  const encode = (part) => Buffer.from(JSON.stringify(part)).toString("base64url");
  const signed = `${encode({ alg: "HS256", typ: "JWT" })}.${encode({ sub: "1", name: "Cat", aud: "holm", exp: 4e9 })}`;
  return `${signed}.${createHmac("sha256", SECRET).update(signed).digest("base64url")}`;
}

for (const [name, { driver }] of Object.entries(BROWSERS)) {
  test.skipIf(!driver)(
    `${name} joins, draws, walks, chats, crosses a portal and takes a posted sign-in`,
    async ({ harness }) => {
      const folder = harness.world(FILES);
      const url = `http://127.0.0.1:${(await harness.serve(folder, "serve", "--jwt-key", join(folder, "key"))).port}/`;
      useMicrophone(harness, synthesise(4));
      const [bob, { browser, until }] = [await harness.join(url, "Bob"), await startBrowser(harness, name)];
      await browser.get(`${url}?quality=low`);
      await (await until(() => document.querySelector("#join:not([hidden]) #name"))).sendKeys("Ann", Key.ENTER);
      await until(() => holm.me() && holm.stats().frames > 5 && holm.stats().characters > 0);
      const redShare = async () => {
        const { data, channels } = decode(Buffer.from(await browser.takeScreenshot(), "base64"));
        const isRed = (_, at) => at % channels === 0 && data[at] > 2 * data[at + 1] && data[at] > 2 * data[at + 2];
        return (data.filter(isRed).length * channels) / data.length;
      };
      await expect.poll(redShare, { timeout: 120_000 }).toBeGreaterThan(0.1);

      await browser.actions().sendKeys(Key.ENTER).perform();
      await (await until(() => document.querySelector("#chat.open input"))).sendKeys("hello", Key.ENTER);
      await bob.getByRole("log").getByText("Ann: hello").waitFor();

      if (name === "Firefox") {
        await browser.actions().keyDown("s").keyDown(Key.SHIFT).perform();
        await until(() => holm.me().gait === "run" || holm.me().position[2] < -1);
        await browser.actions().move({ x: 300, y: 200 }).press(Button.RIGHT).perform();
        await until(() => holm.me().gait === "idle");
        await browser.actions().clear();
        await browser.navigate().refresh();
        await (await until(() => document.querySelector("#returning:not([hidden]) #continue"))).click();
        await until(() => window.holm?.me());
        await (await until(() => document.getElementById("microphone"))).click();
        await untilChromium(bob, () => holm.voice().hearing[0]?.level > 0);
        await bob.locator("#microphone").click();
        await until(() => holm.voice().hearing[0]?.level > 0);
      }

      await browser.actions().keyDown("w").perform();
      await until(() => holm.me()?.map === "hall");
      await browser.actions().clear();

      await browser.executeScript((jwt) => {
        document.body.innerHTML = `<form method="post"><button id="post" name="jwt" value="${jwt}">Play</button></form>`;
      }, signedToken());
      await browser.findElement(By.id("post")).click();
      await until(() => document.getElementById("returning-name")?.textContent === "Cat");
      await browser.navigate().refresh();
      await until(() => document.getElementById("returning-name")?.textContent === "Cat");
    },
  );
}
