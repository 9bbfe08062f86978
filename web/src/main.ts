import { h } from "preact";
import loadCore, { Core } from "../core/core.js";
import coreUrl from "../core/core_bg.wasm?url";
import { createApi } from "./api";
import { Downloads } from "./downloads";
import { Game } from "./game";
import { fetchMap } from "./maps";
import { readOptions } from "./options";
import { translatePage } from "./page";
import { Refusal } from "./retry";
import { Slot } from "./storage";
import { Account } from "./ui/account/account";
import { type Choice, EntryLink } from "./ui/account/entry-link";
import { Identity } from "./ui/account/identity";
import { JoinFlow } from "./ui/account/join-flow";
import { JoinScreen } from "./ui/account/join-screen";
import { finishAtProvider, takeProviderAnswer } from "./ui/account/provider";
import { mountHud } from "./ui/hud/hud-view";
import { SettingsMenu } from "./ui/hud/settings-panel";
import { LoadingScreen, mountLoadingScreen } from "./ui/loading-screen";
import { loadLanguage } from "./words/words";

const RELOADED = new Slot("sessionStorage", "reloaded for");
/** Set just before a reload that should skip the join screen. */
const REJOINING = new Slot("sessionStorage", "rejoining");
/** What a posted sign-in form has brought, kept while the page is loaded again. */
const POSTED = new Slot("sessionStorage", "posted");
const TEST_NAME = new Slot("sessionStorage", "test name");
const TEST_TABS = new Slot("localStorage", "test tabs");
const TEST_NAMES = ["Ann", "Bob", "Cat", "Dev", "Eve", "Fay", "Gus", "Hal", "Ida", "Joe", "Kit", "Lou"];
/** The hashed name of this script, by which the server knows whether the page is its own. */
const SCRIPT = import.meta.url.slice(import.meta.url.lastIndexOf("/") + 1);

const loadingScreen = new LoadingScreen();
const providerAnswer = takeProviderAnswer();
const options = readOptions();
const { level, scene, mode, token, notice }: DOMStringMap = {
  ...document.body.dataset,
  ...JSON.parse(POSTED.take() ?? "{}"),
};
const guest = options.name ?? (mode === "dev" ? testName() : mode === "replay" ? "Spectator" : undefined);
const identity = new Identity(token || providerAnswer ? undefined : guest);
const entryLink = new EntryLink(identity, options.party);
const joinFlow = new JoinFlow(identity, entryLink);
let game: Game | undefined;
let choice: Choice | undefined;
Object.defineProperty(window, "holm", { value: createApi(() => game) });

async function start(): Promise<void> {
  translatePage();
  mountLoadingScreen(loadingScreen, h(JoinScreen, { flow: joinFlow }));
  const speaking = loadLanguage();
  const choosing = choose(speaking);
  choosing.catch(fail);
  const downloads = new Downloads((received, expected) => loadingScreen.showProgress(received, expected));
  const core = downloads.get(coreUrl);
  // The page names the start map, so that it loads while the player types.
  const isPreviewed = level && scene && mode !== "replay" && !options.map && !options.party;
  if (isPreviewed) fetchMap(level, scene, options.quality, downloads).catch(() => {});
  const { memory } = await loadCore({ module_or_path: core });
  await speaking;
  const settingsMenu = new SettingsMenu(rejoin);
  game = new Game(new Core(), memory, options, downloads, loadingScreen, new Account(identity), settingsMenu);
  mountHud(game.hud, settingsMenu);
  if (mode === "dev") game.dev = new (await import("./dev/dev")).Dev(game, game.api.stats);
  if (mode === "replay") game.replay = new (await import("./replay/replay")).Replay(game);

  if (isPreviewed) game.preview(level, scene).catch(skipPreview);
  else loadingScreen.showLoaded();
  choice = await choosing;
  for (const news of entryLink.news) game.hud.chat.notify(news);
  loadingScreen.showJoining();
  const { token, isPassing } = identity;
  const { map, party, mayUseDatagrams } = options;
  game.join({ ...choice, token, isPassing, script: SCRIPT, map, party, mayUseDatagrams }, end);
  // A reload or a bookmark should not bring the player back to a party that they have left.
  if (options.party) history.replaceState(null, "", without("party"));
}

/** The world may have changed since this page was served. Joining loads the newest version, so that is no failure. */
function skipPreview(error: unknown): void {
  if (error instanceof Error && error.cause instanceof Refusal) loadingScreen.showLoaded();
  else fail(error);
}

async function choose(speaking: Promise<void>): Promise<Choice> {
  const earlier = REJOINING.take();
  if (mode === "replay") return speaking.then(() => ({ name: guest ?? "" }));
  delete document.body.dataset.token;
  const given = providerAnswer ? await finishAtProvider(identity, providerAnswer) : { token, notice };
  await identity.start(given.token, options.isShared || providerAnswer?.isShared);
  await Promise.all([entryLink.start(given.notice), speaking]);
  if (earlier) return JSON.parse(earlier);
  return guest && !token && !providerAnswer ? joinFlow.skip({ name: guest, avatar: options.avatar }) : joinFlow.ask();
}

/** Under `holm dev`, tabs skip the join screen, and each gets its own name so that it is another player. */
function testName(): string {
  const count = Number(TEST_TABS.get() ?? 0);
  const name = TEST_NAME.get() ?? TEST_NAMES[count % TEST_NAMES.length];
  if (!TEST_NAME.get()) TEST_TABS.set(String(count + 1));
  TEST_NAME.set(name);
  return name;
}

function rejoin(): void {
  REJOINING.set(JSON.stringify(choice));
  location.reload();
}

function end(reason: string, message: string): void {
  const asAnother = (): void => {
    identity.becomeAnotherGuest();
    rejoin();
  };
  // The page reloads only once for each script, since a proxy that serves a stale page would otherwise make it reload for ever.
  const isFirstTime = RELOADED.get() !== SCRIPT;
  if (reason === "OtherVersion") RELOADED.set(SCRIPT);
  if (reason === "OtherVersion" && isFirstTime && RELOADED.get()) rejoin();
  else if (reason === "NoSuchMap")
    loadingScreen.fail(message, { "Go to the start": () => location.assign(without("map")) });
  else if (reason === "Replaced")
    loadingScreen.fail(message, { "Play here instead": rejoin, "Play on as another guest": asAnother });
  else if (reason === "SignedOut")
    loadingScreen.fail(message, { "Go to the start": () => location.assign(without("name")) });
  else if (["Banned", "Uninvited"].includes(reason)) loadingScreen.fail(message);
  else loadingScreen.fail(message, { "Join again": rejoin });
}

function without(parameter: string): URL {
  const url = new URL(location.href);
  url.searchParams.delete(parameter);
  url.hash = "";
  return url;
}

function fail(error: unknown): void {
  console.error(error);
  loadingScreen.fail(error instanceof Error ? error.message : String(error));
}

/** Safari posts a sign-in form again on a reload, whatever the history says, so the page is replaced with one that was not posted. */
function leavePostedPage(): boolean {
  if (!document.body.dataset.token) return false;
  POSTED.set(JSON.stringify({ token, notice }));
  // An address with a fragment would only be scrolled to.
  const canLeave = POSTED.get() !== undefined && !location.hash;
  if (canLeave) location.replace(location.pathname + location.search);
  else {
    POSTED.set(undefined);
    history.replaceState(null, "", location.href);
  }
  return canLeave;
}

if (!leavePostedPage()) start().catch(fail);
