import loadCore, { Core } from "../core/core.js";
import coreUrl from "../core/core_bg.wasm?url";
import { createApi } from "./api";
import { Downloads } from "./downloads";
import { Game } from "./game";
import { Curtain, withStorage } from "./hud/curtain";
import { readOptions } from "./options";

const RELOADED_KEY = "holm.reloaded";
const TABS_KEY = "holm.tabs";
const TEST_NAMES = ["Ann", "Bob", "Cat", "Dev", "Eve", "Fay", "Gus", "Hal", "Ida", "Joe", "Kit", "Lou"];
/** The hashed name of this script, by which the server knows whether the page is its own. */
const SCRIPT = import.meta.url.slice(import.meta.url.lastIndexOf("/") + 1);

const curtain = new Curtain();
let game: Game | undefined;
Object.defineProperty(window, "holm", { value: createApi(() => game) });

async function start(): Promise<void> {
  const options = readOptions();
  const isDev = document.body.dataset.mode === "dev";
  const name = options.name ?? (isDev ? nextTestName() : curtain.askName());
  const downloads = new Downloads((received, expected) => curtain.showProgress(received, expected));
  const { memory } = await loadCore({ module_or_path: downloads.get(coreUrl) });
  game = new Game(new Core(), memory, options, downloads, curtain);
  if (isDev) game.dev = new (await import("./dev/dev")).Dev(game, game.api.stats);

  // The page names the start map, so that it loads while the player types.
  const { level, scene } = document.body.dataset;
  if (level && scene && !options.map && !options.party) game.preview(level, scene).catch(fail);
  else curtain.showLoaded();
  game.join(await name, SCRIPT, end);
  // A party link is good for as long as its giver stays, so a reload or a bookmark should not try it again.
  if (options.party) history.replaceState(null, "", without("party"));
}

/** An author's tabs skip the join screen, and each is another player. */
function nextTestName(): string {
  const count = Number(withStorage(() => localStorage.getItem(TABS_KEY)));
  withStorage(() => localStorage.setItem(TABS_KEY, String(count + 1)));
  return TEST_NAMES[count % TEST_NAMES.length];
}

function end(reason: string, message: string): void {
  // Once for each script, or a proxy that serves a stale page would have it reload for ever.
  const mayReload = (): boolean => {
    const isFirstTime = sessionStorage.getItem(RELOADED_KEY) !== SCRIPT;
    sessionStorage.setItem(RELOADED_KEY, SCRIPT);
    return isFirstTime;
  };
  if (reason === "OtherVersion" && withStorage(mayReload)) location.reload();
  else if (reason === "NoSuchMap") curtain.fail(message, "Go to the start", () => location.assign(without("map")));
  else curtain.fail(message, "Join again");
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
