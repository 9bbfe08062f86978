import { signal } from "@preact/signals";
import { settings } from "../settings";
import { Phrasebook } from "./phrasebook";

type Texts = Record<string, string>;

export const LANGUAGES: Texts = { en: "English", zh: "中文", ru: "Русский" };
const OWN: Record<string, () => Promise<{ default: Texts }>> = {
  zh: () => import("./zh.json"),
  ru: () => import("./ru.json"),
};

/** Each tag that the player prefers, followed by its shorter forms. */
const preferred = (settings.language ? [settings.language] : navigator.languages).flatMap((tag) =>
  tag
    .toLowerCase()
    .split("-")
    .map((_, at, parts) => parts.slice(0, parts.length - at).join("-")),
);
const language = preferred.find((tag) => tag in LANGUAGES) ?? "en";

let own: Texts = {};
/** The phrasebook is a signal, so that each component that has called `t` is drawn again when a translation comes. */
const phrasebook = signal(new Phrasebook());
let worldUrl: string | undefined;

/**
 * Translates a text into the player's language. The interface and the server write English, and a world any language it likes.
 */
export function t(text: string): string {
  return phrasebook.value.translate(text);
}

/** Loads the interface's own language. */
export async function loadLanguage(): Promise<void> {
  // If the translation fails to load, the page still works in English.
  own = (await OWN[language]?.().catch(() => undefined))?.default ?? {};
  phrasebook.value = new Phrasebook(own);
  document.documentElement.lang = language;
}

/** `urls` are a world's translations, by language. They may also translate the interface. */
export async function loadWorldLanguage(urls: Texts, download: (url: string) => Promise<ArrayBuffer>): Promise<void> {
  const chosen = preferred.find((tag) => tag in urls || tag === language) ?? language;
  const url = urls[chosen];
  if (url === worldUrl) return;
  document.documentElement.lang = chosen;
  const texts: Texts = url ? JSON.parse(new TextDecoder().decode(await download(url))) : {};
  worldUrl = url;
  phrasebook.value = new Phrasebook({ ...own, ...texts });
}
