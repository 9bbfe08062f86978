import type * as api from "holm/test";
import { callback, choice, flag, number, optional, options, text } from "../../../core/script/runtime/checks";
import { show } from "../../../core/script/runtime/show";
import { defineStandardGlobals } from "../../../core/script/runtime/standard";
import { catalogue, request } from "./bridge";
import { now, Refusal, tick, until, wait } from "./clock";
import type { ClientEvent } from "./generated/messages";
import { listRequests, reply, setDate, skip, webhook } from "./outside";
import { collection, instanceData, leaderboard, playerData } from "./saved";
import { codeOf, type Link, TestPlayer } from "./test-player";
import { TestScreen } from "./test-screen";

/** The time, beyond a link's delay, for a client to send what a race's actions asked of it. */
const RACE_SECONDS = 0.05;
/** The time, beyond the round trip, for all that a player has caused to reach their screen. */
const SETTLING_SECONDS = 0.3;

const tests: { name: string; body: (world: api.TestWorld) => unknown; seconds: number; timeout: Error }[] = [];
const links: Link[] = [];
const names = new Map<string, Link>();
let isDone = false;

const log = (...values: unknown[]): void => request({ log: show(values) });
Object.assign(globalThis, { console: { log, info: log, warn: log, error: log, debug: log } });
defineStandardGlobals(
  () => request("date"),
  () => request("random"),
);

const world: api.TestWorld = {
  get time(): number {
    return now();
  },
  get data(): object {
    return JSON.parse(request({ sharedData: null }));
  },
  mapData(map) {
    const maps = Object.keys(catalogue.maps);
    return JSON.parse(request({ sharedData: maps[choice(map, "map", maps)] }));
  },
  get requests(): api.SentRequest[] {
    return listRequests();
  },
  playerData,
  instanceData,
  reply,
  webhook,
  skip,
  setDate: (date) => setDate(date, now() > 0),
  collection,
  leaderboard,
  join,
  race,
  expectFailure,
  restart,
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
  await arrival(name, link);
  return new TestPlayer(link);
}

async function arrival(name: string, link: Link): Promise<void> {
  const isIn = (): boolean => {
    if (link.disconnect) throw new Refusal(`${name} could not join: ${link.disconnect}`);
    return !link.isLoading && request({ testClient: [link.index, { see: null }] }) !== null;
  };
  await until(isIn, 30, () => `${name} could not join`);
  // Until this wait is over, the players who were here first are known but not yet drawn.
  await wait(link.latency + SETTLING_SECONDS);
}

async function race(...actions: (() => unknown)[]): Promise<void> {
  request({ hold: true });
  const done = Promise.all(actions.map(async (action) => callback(action)()));
  // After this wait, the messages of the player with the slowest link are being held too.
  await wait(Math.max(0, ...links.map((link) => link.latency)) / 2 + RACE_SECONDS);
  request({ hold: false });
  await done;
  await wait(Math.max(0, ...links.map((link) => link.latency)) + SETTLING_SECONDS);
}

async function expectFailure(part: string, action?: () => unknown, given?: { seconds?: number }): Promise<string> {
  const seconds = number(options(given, "seconds").seconds ?? 10, "`seconds`", 0);
  const failure = request<number>({ expectFailure: text(part, "the failure's text") });
  const complain = (): string => `no script had failed with ${JSON.stringify(part)} after ${seconds} s`;
  const [found] = await Promise.all([
    until(() => request<string | null>({ failure }), seconds, complain),
    optional(action, (it) => callback(it)()),
  ]);
  return found;
}

async function restart(given?: { crash?: boolean }): Promise<void> {
  request({ restart: { isCrash: flag(options(given, "crash").crash ?? false, "`crash`") } });
  const staying = [...names].filter(([, link]) => !link.hasLeft && !link.disconnect);
  for (const [, link] of staying) link.isLoading = true;
  await Promise.all(staying.map(([name, link]) => arrival(name, link)));
}

export function test(name: string, body: (world: api.TestWorld) => unknown, given?: { seconds?: number }): void {
  const seconds = number(options(given, "seconds").seconds ?? 600, "`seconds`", 0, 86_400);
  const timeout = new Error(`this test had not ended after ${seconds} s of the world's time: raise its \`seconds\``);
  tests.push({ name: text(name, "a test's name"), body: callback(body), seconds, timeout });
}

export function listTests(): string[] {
  return tests.map((it) => it.name);
}

/** Starts a test. A failure comes out as an unhandled rejection. */
export async function begin(index: number): Promise<void> {
  const { body, seconds, timeout } = tests[index];
  void wait(seconds).then(() => Promise.reject(timeout));
  await body(world);
  isDone = true;
}

/** Takes what has reached each client in a tick. */
export function advance(json: string): void {
  for (const [index, event] of JSON.parse(json) as [number, ClientEvent][]) hear(links[index], event);
  tick();
}

export function hasEnded(): boolean {
  return isDone;
}

function hear(link: Link, event: ClientEvent): void {
  if (event.type === "load") link.isLoading = true;
  if (event.type === "disconnect") link.disconnect = event.reason;
  if (event.type === "uiEvent") link.screen.show(event.slot, event.uiEvent);
  if (event.type !== "placed") return;
  link.placings++;
  if (!event.isArrival) return;
  Object.assign(link, { map: event.map, visits: link.visits + 1, isLoading: false });
  link.screen.wipe();
}
