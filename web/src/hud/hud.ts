import type { Core } from "../../core/core.js";
import type { AccountPanel } from "../account/account-panel";
import { ignoreDoubleClicks } from "../account/form";
import type { Camera } from "../camera";
import type { Cue } from "../cues";
import type { Figures } from "../figures";
import type { KindInfo } from "../scene";
import type { ChatLine } from "../session";
import { settings } from "../settings";
import { onTrouble } from "../troubles";
import { t } from "../words/words";
import { Bubbles } from "./bubbles";
import { Buttons } from "./buttons";
import { Chart } from "./chart";
import { Chat } from "./chat";
import { Coach } from "./coach";
import { Dialogue } from "./dialogue";
import { element, isolated } from "./element";
import { Markers } from "./markers";
import { Panels } from "./panels";
import { Party } from "./party";
import { Players } from "./players";

const FADE_MS = 220;
const ANNOUNCEMENT_SECONDS = 8;
/** For leaving a gun, and then for going to each of the core's posts. */
const STATIONS = ["Step away", "Walk the deck", "Take the helm", "Man the guns"];
const UNSAVED = "The server cannot save just now. You can play on, and what you earn shows once it is saved.";

/** Everything in front of the world. */
export class Hud {
  readonly chat: Chat;
  readonly party: Party;
  readonly players: Players;
  private readonly bubbles = new Bubbles();
  readonly buttons = new Buttons();
  readonly markers = new Markers();
  readonly chart = new Chart(this.markers);
  readonly coach = new Coach(this.markers);
  private readonly panels = new Panels();
  private readonly dialogue: Dialogue;
  private health = -1;
  private isSavingFailing = false;
  private isConnected = true;

  constructor(
    private readonly core: Core,
    private readonly account: AccountPanel,
  ) {
    this.chat = new Chat((text) => this.say(text));
    this.players = new Players(core, this.chat);
    this.party = new Party(core, () => account.playersUrl);
    for (const id of ["party", "players", "account"]) ignoreDoubleClicks(element(id));
    this.dialogue = new Dialogue((id, choice) => core.answer(id, choice));
    onTrouble((message) => this.panels.toast(message, ANNOUNCEMENT_SECONDS));
    // Where a keyboard covers the page without shrinking it, the chat box rides on it.
    visualViewport?.addEventListener("resize", () => {
      const covered = innerHeight - (visualViewport?.height ?? 0) - (visualViewport?.offsetTop ?? 0);
      element("hud").style.setProperty("--keyboard", `${Math.max(covered, 0)}px`);
    });
    // A button that kept the focus would take the next Space for itself.
    element("hud").addEventListener("click", ({ detail, target }) => {
      if (detail > 0 && target instanceof Element) target.closest("button")?.blur();
    });
  }

  /** Cues for other parts of the page are ignored. */
  show(slot: string, cue: Cue): void {
    switch (cue.type) {
      case "toast":
        this.panels.toast(cue.text, cue.seconds);
        break;
      case "say":
        this.chat.notify(cue.text);
        break;
      case "objective":
      case "counter":
      case "bar":
      case "scoreboard":
        this.panels.show(slot, cue);
        break;
      case "marker":
        this.markers.show(slot, cue);
        break;
      case "dialogue":
        this.dialogue.show(cue);
        break;
      case "party":
        this.party.show(cue);
        break;
      case "mates":
        this.chart.showMates(cue);
        break;
      case "players":
        this.players.show(cue);
        break;
      case "standing":
        if (cue.role !== this.players.role) this.account.refresh();
        this.players.role = cue.role;
        if (cue.role !== "player") this.account.offerPassword();
        break;
      case "progress":
        this.account.offerPassword();
        break;
      case "saving":
        this.isSavingFailing = cue.isFailing;
        break;
      case "invitation":
        this.party.invite(cue);
        break;
      case "clear":
        this.panels.clear(slot);
        this.markers.clear(slot);
        if (slot === "dialogue") this.dialogue.show(undefined);
    }
  }

  hear(line: ChatLine, figures: Figures): void {
    const { kind, name, text } = line;
    this.chat.add(line);
    if (kind === "announcement") this.panels.toast(text, ANNOUNCEMENT_SECONDS, isolated);
    if (kind === "world" || kind === "nearby" || kind === "emote")
      this.bubbles.add(name, text, kind === "emote", figures);
  }

  /** Without words, all is well with the connection. */
  showLink(trouble: string | undefined, isConnected: boolean): void {
    const [words, banner] = [t(trouble ?? (this.isSavingFailing ? UNSAVED : "")), element("stalled")];
    this.isConnected = isConnected;
    if (banner.textContent !== words) Object.assign(banner, { textContent: words, hidden: !words });
  }

  /** Takes away all that the last map's script showed. */
  wipe(): void {
    this.panels.clearAll();
    this.markers.clearAll();
    this.dialogue.show(undefined);
    this.bubbles.clearAll();
    this.health = -1;
    this.isSavingFailing = false;
  }

  /** Resolves once the screen is dark. */
  fade(isDark: boolean): Promise<void> {
    element("fade").classList.toggle("dark", isDark);
    return new Promise((resolve) => setTimeout(resolve, FADE_MS));
  }

  get hasSigns(): boolean {
    return this.markers.count + this.bubbles.count > 0;
  }

  /** Moves what stands over places and heads. */
  place(camera: Camera, figures: Figures, kinds: KindInfo[]): void {
    this.markers.place(camera, figures, kinds);
    this.bubbles.place(camera, figures, kinds);
  }

  /** The player's health, and what they are offered. */
  follow(figures: Figures): void {
    const offered = this.core.offered_place();
    const station = STATIONS[this.core.next_post() + 1];
    this.buttons.offer(station ?? (offered < 0 ? undefined : this.core.prompt_at(offered)), station !== undefined);
    const { health } = figures.looksAt(figures.start);
    const bar = element<HTMLProgressElement>("health");
    Object.assign(bar, { hidden: !health, max: health?.most ?? 1, value: health?.left ?? 0 });
    if (health && health.left < this.health && !settings.reducesMotion)
      element("hurt").animate({ opacity: [1, 0] }, 600);
    element("hurt").classList.toggle("dead", health?.left === 0);
    this.health = health?.left ?? -1;
  }

  private say(text: string): boolean {
    const listing = /^\/players\b(.*)/i.exec(text);
    if (listing) this.players.open(listing[1].trim());
    else if (this.isConnected) this.core.say(text);
    return this.isConnected;
  }
}
