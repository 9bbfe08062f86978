import loadCore, { Core } from "../core/core.js";
import coreUrl from "../core/core_bg.wasm?url";
import { createApi } from "./api";
import { Downloads } from "./downloads";
import { Game } from "./game";
import { Curtain, withStorage } from "./hud/curtain";
import { readOptions } from "./options";

const RELOADED_KEY = "holm.reloaded";
/** The hashed name of this script, by which the server knows whether the page is its own. */
const SCRIPT = import.meta.url.slice(import.meta.url.lastIndexOf("/") + 1);

const curtain = new Curtain();
let game: Game | undefined;
Object.defineProperty(window, "holm", { value: createApi(() => game) });

async function start(): Promise<void> {
  const options = readOptions();
  const name = options.name ?? curtain.askName();
  const downloads = new Downloads((received, expected) => curtain.showProgress(received, expected));
  const { memory } = await loadCore({ module_or_path: downloads.get(coreUrl) });
  game = new Game(new Core(), memory, options.quality, downloads, curtain);

  // The page names the start map, so that it loads while the player types.
  const { level, scene } = document.body.dataset;
  if (level && scene && !options.map) game.load(level, scene).catch(fail);
  else curtain.showLoaded();
  game.join(await name, options.map, SCRIPT, end);
}

function end(reason: string, message: string): void {
  // Once for each script, or a proxy that serves a stale page would have it reload for ever.
  const mayReload = (): boolean => {
    const isFirstTime = sessionStorage.getItem(RELOADED_KEY) !== SCRIPT;
    sessionStorage.setItem(RELOADED_KEY, SCRIPT);
    return isFirstTime;
  };
  if (reason === "OtherVersion" && withStorage(mayReload)) location.reload();
  else if (reason === "NoSuchMap") curtain.fail(message, "Go to the start", leaveOutMap);
  else curtain.fail(message, "Join again");
}

function leaveOutMap(): void {
  const url = new URL(location.href);
  url.searchParams.delete("map");
  location.assign(url);
}

function fail(error: unknown): void {
  console.error(error);
  curtain.fail(error instanceof Error ? error.message : String(error));
}

start().catch(fail);
