import { saveFile } from "../account/files";
import { element } from "../hud/element";
import type { Backups, Records } from "./api";
import type { AdminClient } from "./client";

const SWITCHES = ["chatMuted", "privateChatOff", "closed"] as const;

/** What holds for the whole world: its switches, announcements, the word list and backups. */
export class Switches {
  private readonly words = element<HTMLTextAreaElement>("words-text");
  /** While an order is on its way, an older answer must not put its switch back. */
  private changing = 0;

  constructor(private readonly client: AdminClient) {
    for (const name of SWITCHES) {
      const box = element<HTMLInputElement>(name);
      box.onchange = () => this.change({ [name]: box.checked });
    }
    const announce = element<HTMLFormElement>("announce");
    announce.onsubmit = async (event): Promise<void> => {
      event.preventDefault();
      if (await client.act({ action: "announce", text: new FormData(announce).get("text") })) announce.reset();
    };
    element("words").onsubmit = async (event): Promise<void> => {
      event.preventDefault();
      if (await this.change({ words: this.words.value })) element<HTMLFormElement>("words").reset();
    };
    element("backup").onclick = (): unknown =>
      client.run(async () => {
        saveFile(await client.download("backup"), `holm-${new Date().toISOString().slice(0, 10)}.db`);
        return { answer: "The backup has been downloaded. It holds every player's data, so keep it safe." };
      });
  }

  show({ rules, backups }: Records): void {
    const { isOwner } = this.client;
    for (const name of this.changing === 0 ? SWITCHES : []) {
      const box = element<HTMLInputElement>(name);
      const isFixed = name === "closed" && rules.mustStayClosed;
      Object.assign(box, { checked: rules[name], disabled: isFixed || !(isOwner || name === "chatMuted") });
      const why = isFixed
        ? "The server's --invite-only, or the world's access, says so"
        : "Only an owner can change this";
      (box.parentElement as HTMLElement).title = box.disabled ? why : "";
    }
    // Until the form is reset, a field that has been typed in keeps its text.
    if (this.words.defaultValue !== rules.words) this.words.defaultValue = rules.words;
    this.words.readOnly = element("words-save").hidden = !isOwner;
    element("backups-card").hidden = !backups || !isOwner;
    if (backups) element("backups").textContent = describe(backups);
  }

  private async change(to: object): Promise<boolean> {
    this.changing++;
    const ask = (): Promise<{ answer: string }> =>
      this.client.ask<{ answer: string }>("act", { action: "switch", to }).finally(() => this.changing--);
    return (await this.client.run(ask)) !== undefined;
  }
}

function describe({ kept, count, newest, trouble }: Backups): string {
  if (trouble) return `Today's backup has failed: ${trouble}.`;
  if (kept === 0) return "The server makes no daily backups.";
  return `The server makes one each day that it runs, and keeps the last ${kept}. It has ${count}${newest ? `, and the newest is ${newest}` : ""}.`;
}
