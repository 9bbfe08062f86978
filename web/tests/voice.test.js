import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { JitterBuffer } from "../src/voice/jitter-buffer.ts";
import { SpeechDetector } from "../src/voice/speech-detector.ts";
import { field, test } from "./support/fixtures.js";
import { me, say, until } from "./support/harness.js";
import { locateSeconds, loudness, spectrum, synthesise, takeSound, tapSound, useMicrophone } from "./support/speech.js";

const SPEECH = synthesise(12);
const FILES = {
  ...field({ world: 'voice = true\nscript = "main.ts"' }),
  "main.ts": `import { map } from "holm";
    map.onCommand("at", (player, text) => player.teleport([Number(text), 0], { yaw: 0 }));`,
};

async function open(harness, files = FILES) {
  useMicrophone(harness, SPEECH);
  const { port, url } = await harness.serve(harness.world(files));
  const enter = async (name, query, options) => {
    const page = await harness.page(options);
    if (options?.bypassCSP) await page.addInitScript(tapSound);
    await page.goto(`http://127.0.0.1:${port}/?name=${name}&quality=none&${query}`);
    await page.getByRole("button", { name: "Voice settings" }).click();
    await page.getByLabel("Reduce echo and noise").uncheck();
    return page;
  };
  return { enter, url };
}

const microphone = (page) => page.getByRole("button", { name: "Microphone" });
const hears = (page, names) => until(page, (names) => `${holm.voice().hearing.map((it) => it.name)}` === names, names);

async function listen(page, seconds) {
  await until(page, () => taps.ear && holm.voice().hearing[0]?.level > 0);
  await takeSound(page, "ear");
  await until(page, (seconds) => taps.ear.blocks.length * 128 > seconds * 48_000, seconds);
  return takeSound(page, "ear");
}

test.for([
  ["any", "websocket"],
  ["websocket", "any"],
])("what is said on %s is heard on %s, from the speaker's side", async ([from, to], { harness }) => {
  const { enter } = await open(harness);
  const [ann, bob] = [
    await enter("Ann", `transport=${from}`),
    await enter("Bob", `transport=${to}`, { bypassCSP: true }),
  ];
  expect(await ann.evaluate(() => holm.voice())).toEqual({ isSending: false, hearing: [] });
  await microphone(ann).click();
  await hears(bob, "Ann");
  expect((await bob.evaluate(() => holm.voice())).hearing[0].id).toBe((await me(ann)).id);
  // A busy machine may break a second up, so it listens until two in a row are clear.
  const [spoken, other] = [SPEECH, synthesise(12, 2)].map((samples) => spectrum({ samples }));
  const likeness = async (text) =>
    Math.min(...locateSeconds(spectrum(await listen(bob, 2.1)), text).map((it) => it.likeness));
  await expect.poll(() => likeness(spoken), { timeout: 120_000 }).toBeGreaterThan(0.9);
  expect(await likeness(other)).toBeLessThan(0.8);

  const near = loudness((await listen(bob, 2)).samples);
  await say(ann, "/at 18");
  await until(bob, () => holm.entities()[0].position[0] > 17.9);
  await listen(bob, 0.5);
  const far = await listen(bob, 2);
  expect([loudness(far.samples) < near / 2, loudness(far.left) > 2 * loudness(far.right)]).toEqual([true, true]);
  await say(ann, "/at 40");
  await hears(bob, "");
  expect(harness.errors).toEqual([]);
});

test("the microphone shows when it is on, obeys push to talk, and lets go of the device", async ({ harness }) => {
  const { enter } = await open(harness);
  const [ann, bob] = [await enter("Ann", "", { bypassCSP: true }), await enter("Bob", "")];
  await ann.getByLabel("Push to talk").check();
  await microphone(ann).click();
  await until(ann, () => document.querySelector("meter").value > 0.2);
  expect([
    await microphone(ann).getAttribute("aria-pressed"),
    await ann.evaluate(() => holm.voice().isSending),
  ]).toEqual(["true", false]);
  await ann.keyboard.down("KeyV");
  await hears(bob, "Ann");
  await bob.getByRole("button", { name: "Voice settings" }).click();
  await bob.getByRole("list", { name: "Speaking" }).getByText("Ann").waitFor();
  await bob.getByRole("button", { name: "Voice settings" }).click();
  await bob.locator("#voice-marks i").waitFor({ state: "attached" });
  await bob.getByRole("slider", { name: "Ann" }).fill("0");
  await until(bob, () => holm.voice().hearing[0]?.level < 0.001);
  await ann.keyboard.up("KeyV");
  await hears(bob, "");

  await microphone(ann).click();
  expect(await ann.evaluate(() => taps.mouth.node.mediaStream.getTracks()[0].readyState)).toBe("ended");
  expect(harness.errors).toEqual([]);
});

test("a page that cannot speak says why, and a world without voice loads none of it", async ({ harness }) => {
  const { enter, url } = await open(harness);
  const plain = await harness.join(url, "Ann");
  await microphone(plain).click();
  await plain.locator("#toasts").getByText("Voice needs a link that starts with https://").waitFor();
  const refused = await enter("Bob", "");
  await refused.evaluate(() => {
    navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException("", "NotAllowedError"));
  });
  await microphone(refused).click();
  await refused.getByText("The browser has blocked the microphone").waitFor();
  expect(await microphone(refused).getAttribute("aria-pressed")).toBe("false");

  const silent = await harness.join((await harness.serve(harness.world(field()))).url, "Cat");
  await until(silent, () => holm.stats().snapshots > 20);
  expect(await microphone(silent).count()).toBe(0);
  for (const world of ["isles", "gallery"])
    expect(readFileSync(join(import.meta.dirname, `../../worlds/${world}/world.toml`), "utf8")).toContain(
      "voice = true",
    );
});

/** Plays 30 s of frames through a buffer. `trip` gives each frame's time on the way, or nothing if it is lost. */
function playThrough(trip) {
  const [buffer, first, played] = [new JitterBuffer(), 65_000, []];
  const sent = Array.from({ length: 1500 }, (_, number) => ({ number, at: number * 20 + trip(number) }));
  const arrivals = sent.filter(({ at }) => at >= 0).sort((a, b) => a.at - b.at);
  for (let [now, due] = [0, 0]; now < 30_000; now++) {
    while (arrivals[0]?.at <= now) buffer.push((first + arrivals[0].number) & 0xffff, arrivals.shift().number, now);
    if (now < due) continue;
    const playout = buffer.pull(now);
    const number = playout?.opus - Number(playout?.type === "mend");
    due = now + (playout ? 20 : 1);
    if (playout || played.length > 0)
      played.push({ type: playout?.type ?? "silence", number, delay: now - number * 20 });
  }
  return played;
}

test("the jitter buffer keeps order, mends loss, and follows the link's jitter up and down", () => {
  for (let seed = 1; seed <= 20; seed++) {
    let state = seed * 7919;
    const random = () => {
      state = (state * 48271) % 0x7fffffff;
      return state / 0x7fffffff;
    };
    const isRough = (number) => number >= 400 && number < 900;
    const played = playThrough((number) =>
      random() < 0.05 ? Number.NaN : 75 + random() * (isRough(number) ? 120 : 5),
    );
    const sounds = played.filter(({ number }) => number >= 0);
    expect(sounds.every(({ number }, at) => at === 0 || number > sounds[at - 1].number)).toBe(true);
    expect([sounds.length > 1440, played.some(({ type }) => type === "silence")], `seed ${seed}`).toEqual([
      true,
      false,
    ]);
    const delayAt = (number) => sounds.find((it) => it.number >= number).delay;
    expect([delayAt(350) < 145, delayAt(850) > 170, delayAt(1400) < 145], `seed ${seed}`).toEqual([true, true, true]);
  }
  const stalled = playThrough((number) => Math.max(30, number >= 500 ? 10_250 - number * 20 : 0));
  expect(stalled.filter(({ number }) => number >= 500 && number < 512).length).toBeGreaterThan(9);
  expect(stalled.at(-1).delay).toBeLessThan(80);
});

test("speech opens the gate, and a steady hum does not keep it open", () => {
  const detector = new SpeechDetector();
  const last = (level, frames) => Array.from({ length: frames }, () => detector.hears(level)).at(-1);
  expect([last(0.001, 50), last(0.05, 1), last(0.001, 10), last(0.001, 20)]).toEqual([false, true, true, false]);
  expect([last(0.015, 300), last(0.1, 500)]).toEqual([false, true]);
});
