import type * as api from "holm/test";
import { callback, choice, number, optional, options, text } from "../../script/runtime/checks";
import type { Cue } from "../../script/runtime/cues";
import { show } from "../../script/runtime/show";
import { catalogue, request } from "./bridge";
import { now, Refusal, tick, until, wait } from "./clock";
import { codeOf, dataOf, type Link, TestPlayer } from "./test-player";
import { TestScreen } from "./test-screen";

/** `Puppet::pump` in `src/puppet.rs`. */
type News =
  | { type: "load" }
  | { type: "placed"; map: string; isArrival: boolean }
  | { type: "cue"; slot: string; cue: Cue }
  | { type: "goodbye"; reason: string };

const tests: { name: string; body: (world: api.TestWorld) => unknown; seconds: number; timeout: Error }[] = [];
const links: Link[] = [];
const names = new Map<string, Link>();
let isDone = false;

const log = (...values: unknown[]): void => request({ log: show(values) });
Object.assign(globalThis, { console: { log, info: log, warn: log, error: log, debug: log } });
Math.random = () => request("random");

const world: api.TestWorld = {
  get time(): number {
    return now();
  },
  get data(): object {
    return dataOf("world", request({ sharedData: null }));
  },
  mapData(map) {
    const maps = Object.keys(catalogue.maps);
    return dataOf("map", request({ sharedData: maps[choice(map, "map", maps)] }));
  },
  join,
  wait: (seconds) => wait(number(seconds, "the time", 0)),
  until(condition, given) {
    const seconds = number(options(given, "seconds").seconds ?? 60, "`seconds`", 0);
    return until(callback(condition), seconds, () => `this had not come true after ${seconds} s`);
  },
};

async function join(name: string, given?: Parameters<api.TestWorld["join"]>[1]): Promise<TestPlayer> {
  const { map, friend, latency = 0.05 } = options(given, "map", "friend", "latency");
  if (names.has(name) && !names.get(name)?.hasLeft)
    throw new Error(`${name} has joined already: give each player a name of their own`);
  text(name, "a name", 24);
  const index = request<number>({
    join: { name, map, party: optional(friend, codeOf), latency: number(latency, "`latency`", 0, 2) },
  });
  const link: Link = { index, latency, screen: new TestScreen(), map: "", visits: 0, placings: 0, isLoading: true };
  links[index] = link;
  names.set(name, link);
  const isIn = (): boolean => {
    if (link.goodbye) throw new Refusal(`${name} could not join: ${link.goodbye}`);
    return !link.isLoading && request({ puppet: [index, { see: null }] }) !== null;
  };
  await until(isIn, 30, () => `${name} could not join`);
  // Until then, those who were here first are known but not yet drawn.
  await wait(latency + 0.3);
  return new TestPlayer(link);
}

export function test(name: string, body: (world: api.TestWorld) => unknown, given?: { seconds?: number }): void {
  const seconds = number(options(given, "seconds").seconds ?? 600, "`seconds`", 0, 86_400);
  const timeout = new Error(`this test had not ended after ${seconds} s of the world's time: raise its \`seconds\``);
  tests.push({ name: text(name, "a test's name"), body: callback(body), seconds, timeout });
}

export function listTests(): string[] {
  return tests.map((it) => it.name);
}

/** A failure comes out as a promise that nobody handles. */
export async function begin(index: number): Promise<void> {
  const { body, seconds, timeout } = tests[index];
  void wait(seconds).then(() => Promise.reject(timeout));
  await body(world);
  isDone = true;
}

/** Takes what has reached each client in a tick. */
export function advance(json: string): void {
  for (const [index, news] of JSON.parse(json) as [number, News][]) hear(links[index], news);
  tick();
}

export function hasEnded(): boolean {
  return isDone;
}

function hear(link: Link, news: News): void {
  if (news.type === "load") link.isLoading = true;
  if (news.type === "goodbye") link.goodbye = news.reason;
  if (news.type === "cue") link.screen.show(news.slot, news.cue);
  if (news.type !== "placed") return;
  link.placings++;
  if (!news.isArrival) return;
  Object.assign(link, { map: news.map, visits: link.visits + 1, isLoading: false });
  link.screen.wipe();
}
