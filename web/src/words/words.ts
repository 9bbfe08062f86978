import { settings } from "../settings";
import { Phrasebook } from "./phrasebook";

type Texts = Record<string, string>;

export const LANGUAGES: Texts = { en: "English", zh: "中文", ru: "Русский" };
const OWN: Record<string, () => Promise<{ default: Texts }>> = {
  zh: () => import("./zh.json"),
  ru: () => import("./ru.json"),
};
const ATTRIBUTES = ["aria-label", "placeholder", "title"];

/** Each tag that the player prefers, followed by its shorter forms. */
const preferred = (settings.language ? [settings.language] : navigator.languages).flatMap((tag) =>
  tag
    .toLowerCase()
    .split("-")
    .map((_, at, parts) => parts.slice(0, parts.length - at).join("-")),
);
const language = preferred.find((tag) => tag in LANGUAGES) ?? "en";

let own: Texts = {};
let phrasebook = new Phrasebook();
let worldUrl: string | undefined;

/** The interface and the server write English, and a world whatever it likes. This is that text for the player. */
export function t(text: string): string {
  return phrasebook.translate(text);
}

/** Loads the interface's own language, and translates what the page came with. */
export async function loadLanguage(): Promise<void> {
  // Without it, the page still works in English.
  own = (await OWN[language]?.().catch(() => undefined))?.default ?? {};
  phrasebook = new Phrasebook(own);
  document.documentElement.lang = language;
  for (const root of document.querySelectorAll("body > *")) translatePage(root);
}

/** `urls` are a world's translations, by language. They may also translate the interface. */
export async function loadWorldLanguage(urls: Texts, download: (url: string) => Promise<ArrayBuffer>): Promise<void> {
  const chosen = preferred.find((tag) => tag in urls || tag === language) ?? language;
  const url = urls[chosen];
  if (url === worldUrl) return;
  document.documentElement.lang = chosen;
  const texts: Texts = url ? JSON.parse(new TextDecoder().decode(await download(url))) : {};
  [worldUrl, phrasebook] = [url, new Phrasebook({ ...own, ...texts })];
  for (const root of document.querySelectorAll("title, #curtain, #corner-buttons, #settings")) translatePage(root);
}

function translatePage(root: Element): void {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { currentNode } = walker;
    if (currentNode.nodeValue?.trim()) currentNode.nodeValue = t(currentNode.nodeValue);
  }
  for (const name of ATTRIBUTES) {
    for (const owner of [root, ...root.querySelectorAll(`[${name}]`)]) {
      if (owner.hasAttribute(name)) owner.setAttribute(name, t(owner.getAttribute(name) ?? ""));
    }
  }
}
