import loadCore, { Core } from "../core/core.js";
import coreUrl from "../core/core_bg.wasm?url";
import { AccountPanel } from "./account/account-panel";
import { Identity } from "./account/identity";
import { askToJoin, type Choice } from "./account/join-screen";
import { Slot } from "./account/storage";
import { createApi } from "./api";
import { Downloads } from "./downloads";
import { Game } from "./game";
import { Curtain } from "./hud/curtain";
import { SettingsPanel } from "./hud/settings-panel";
import { fetchMap } from "./maps";
import { readOptions } from "./options";
import { loadLanguage } from "./words/words";

const RELOADED = new Slot("sessionStorage", "reloaded for");
/** Set just before a reload that should skip the join screen. */
const REJOINING = new Slot("sessionStorage", "rejoining");
const TEST_NAME = new Slot("sessionStorage", "test name");
const TEST_TABS = new Slot("localStorage", "test tabs");
const TEST_NAMES = ["Ann", "Bob", "Cat", "Dev", "Eve", "Fay", "Gus", "Hal", "Ida", "Joe", "Kit", "Lou"];
const PASS = /^#(owner|invite)=(\w+)/;
/** The hashed name of this script, by which the server knows whether the page is its own. */
const SCRIPT = import.meta.url.slice(import.meta.url.lastIndexOf("/") + 1);

const curtain = new Curtain();
const options = readOptions();
const { level, scene, mode, token } = document.body.dataset;
const guest = options.name ?? (mode === "dev" ? testName() : mode === "replay" ? "Spectator" : undefined);
const identity = new Identity(guest, token);
let game: Game | undefined;
let choice: Choice | undefined;
/** The secret of a link that works. It is used only on joining, since messaging apps open links by themselves. */
let invitation: string | undefined;
Object.defineProperty(window, "holm", { value: createApi(() => game) });
addEventListener("hashchange", () => PASS.test(location.hash) && location.reload());

async function start(): Promise<void> {
  const speaking = loadLanguage();
  const news = speaking.then(redeemPass);
  const choosing = news.then(choose);
  choosing.catch(fail);
  const downloads = new Downloads((received, expected) => curtain.showProgress(received, expected));
  const core = downloads.get(coreUrl);
  // The page names the start map, so that it loads while the player types.
  const isPreviewed = level && scene && mode !== "replay" && !options.map && !options.party;
  if (isPreviewed) fetchMap(level, scene, options.quality, downloads).catch(() => {});
  const { memory } = await loadCore({ module_or_path: core });
  await speaking;
  game = new Game(
    new Core(),
    memory,
    options,
    downloads,
    curtain,
    new AccountPanel(identity),
    new SettingsPanel(rejoin),
  );
  if (mode === "dev") game.dev = new (await import("./dev/dev")).Dev(game, game.api.stats);
  if (mode === "replay") game.replay = new (await import("./replay/replay")).Replay(game);

  if (isPreviewed) game.preview(level, scene).catch(fail);
  else curtain.showLoaded();
  choice = await choosing;
  if (invitation) await identity.redeem(invitation);
  if (invitation) history.replaceState(null, "", location.pathname + location.search);
  if (await news) game.hud.chat.add("notice", [await news]);
  curtain.showJoining();
  const { token, isPassing } = identity;
  const { map, party, mayUseDatagrams } = options;
  game.join({ ...choice, token, isPassing, script: SCRIPT, map, party, mayUseDatagrams }, end);
  // A party link is good for as long as its giver stays, so a reload or a bookmark should not try it again.
  if (options.party) history.replaceState(null, "", without("party"));
}

/** Returns what to tell the player of the link that they came by. */
async function redeemPass(): Promise<string> {
  const [, kind, secret] = PASS.exec(location.hash) ?? [];
  // This also keeps a reload from posting a sign-in form again.
  if (kind === "owner" || token) history.replaceState(null, "", location.pathname + location.search);
  delete document.body.dataset.token;
  if (!secret) return "";
  try {
    const me = await identity.describe();
    if (kind === "owner") {
      await identity.redeem(secret);
      return "You are now this world's owner. The ☰ menu has your admin page, and can add a password.";
    }
    await identity.tryLink(secret).catch((error) => me.mayJoin || Promise.reject(error));
    if (!me.mayJoin) invitation = secret;
    else history.replaceState(null, "", location.pathname + location.search);
    return "";
  } catch (error) {
    return (error as Error).message;
  }
}

async function choose(news: string): Promise<Choice> {
  const earlier = REJOINING.take();
  if (earlier) return JSON.parse(earlier);
  return guest
    ? { name: guest, avatar: options.avatar }
    : askToJoin(identity, await identity.describe(), news, Boolean(invitation));
}

/** An author's tabs skip the join screen, and each is another player. */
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
  // Once for each script, or a proxy that serves a stale page would have it reload for ever.
  const isFirstTime = RELOADED.get() !== SCRIPT;
  if (reason === "OtherVersion") RELOADED.set(SCRIPT);
  if (reason === "SignedOut") identity.forget();
  if (reason === "OtherVersion" && isFirstTime && RELOADED.get()) rejoin();
  else if (reason === "NoSuchMap") curtain.fail(message, { "Go to the start": () => location.assign(without("map")) });
  else if (reason === "Replaced")
    curtain.fail(message, { "Play here instead": rejoin, "Play on as another guest": asAnother });
  else if (["Banned", "Uninvited", "SignedOut"].includes(reason)) curtain.fail(message);
  else curtain.fail(message, { "Join again": rejoin });
}

function without(parameter: string): URL {
  const url = new URL(location.href);
  url.searchParams.delete(parameter);
  return url;
}

function fail(error: unknown): void {
  console.error(error);
  curtain.fail(error instanceof Error ? error.message : String(error));
}

start().catch(fail);
