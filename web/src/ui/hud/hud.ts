import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { Core } from "../../../core/core.js";
import type { Camera } from "../../camera";
import { type Figures, STATIONS } from "../../figures";
import type { Gunnery } from "../../gunnery";
import type { Placer } from "../../placer";
import type { SceneInfo } from "../../scene";
import type { ChatLine } from "../../session";
import { SignChanges } from "../../sign-changes";
import { onTrouble } from "../../troubles";
import type { UiEvent } from "../../ui-events";
import type { VoiceParts } from "../../voice/start";
import { t } from "../../words/words";
import type { Account } from "../account/account";
import { Icons } from "../panels/icons";
import { Panels } from "../panels/panels";
import { Bubbles } from "./bubbles";
import { Buttons } from "./buttons";
import { Chart } from "./chart";
import { Chat } from "./chat";
import { Dialogue } from "./dialogue";
import { FreeSpace } from "./free-space";
import { OwnHealth } from "./health";
import { Hints } from "./hints";
import { Markers } from "./markers";
import { Party } from "./party";
import { Players } from "./players";
import { Readouts } from "./readouts";
import { Speedometer } from "./speedometer";
import { Toasts } from "./toasts";

const FADE_MS = 220;
const ANNOUNCEMENT_SECONDS = 8;

type Prompts = Record<(typeof STATIONS)[number], string>;

/** What interacting offers a player who is aboard something, by where it would take them. */
const STATION_PROMPTS: Prompts = {
  off: "Step away",
  deck: "Walk the deck",
  driver: "Take the helm",
  gunner: "Man the guns",
  passenger: "Change seats",
};
const VEHICLE_PROMPTS: Prompts = { ...STATION_PROMPTS, off: "Get out", driver: "Drive" };
const CHAIR_PROMPTS: Prompts = { ...STATION_PROMPTS, off: "Stand up" };
const UNSAVED = "The server cannot save just now. You can play on, and what you earn shows once it is saved.";

/** What `holm dev` or `holm replay` adds to the HUD. */
interface Extension {
  cornerButton?: ComponentChildren;
  cornerPanel?: ComponentChildren;
  overlay?: ComponentChildren;
}

/** The state of everything in front of the world. The game writes to it, and `HudView` draws it. */
export class Hud {
  readonly chat = new Chat((text) => this.say(text));
  readonly party: Party;
  readonly players: Players;
  readonly dialogue: Dialogue;
  readonly bubbles = new Bubbles();
  readonly markers = new Markers();
  readonly space = new FreeSpace();
  readonly readouts = new Readouts();
  readonly panels = new Panels((...answer) => this.core.press(...answer));
  readonly signs = new SignChanges();
  readonly icons = new Icons();
  readonly toasts = new Toasts();
  readonly health = new OwnHealth();
  readonly speedometer = new Speedometer();
  readonly chart = new Chart(this.markers);
  readonly buttons = new Buttons(this.chart);
  readonly hints = new Hints(this.markers, this.readouts);
  readonly hasCrosshair = signal(false);
  readonly isDark = signal(false);
  /** What is wrong with the connection or with saving. It is empty while all is well. */
  readonly banner = signal("");
  readonly voice = signal<VoiceParts>();
  readonly extension = signal<Extension>({});
  private isSavingFailing = false;
  private isConnected = true;

  constructor(
    private readonly core: Core,
    readonly account: Account,
    readonly placer: Placer,
  ) {
    this.players = new Players(core);
    this.party = new Party(core, () => account.playersUrl);
    this.dialogue = new Dialogue((id, choice) => core.answer(id, choice));
    onTrouble((message) => this.toasts.add(t(message), ANNOUNCEMENT_SECONDS));
  }

  /** UI events for other parts of the page are ignored. */
  show(slot: string, uiEvent: UiEvent): void {
    switch (uiEvent.type) {
      case "toast":
        this.toasts.add(t(uiEvent.text), uiEvent.seconds);
        break;
      case "say":
        this.chat.notify(uiEvent.text);
        break;
      case "objective":
      case "counter":
      case "bar":
      case "scoreboard":
        this.readouts.show(slot, uiEvent);
        break;
      case "panel":
      case "hotbar":
        this.panels.show(slot, uiEvent);
        break;
      case "sign":
        this.signs.set(slot, uiEvent);
        break;
      case "placing":
        this.placer.show(uiEvent);
        break;
      case "channels":
        this.chat.offerChannels(uiEvent.channels);
        break;
      case "marker":
        this.markers.show(slot, uiEvent);
        break;
      case "dialogue":
        this.dialogue.show(uiEvent);
        break;
      case "party":
        this.party.show(uiEvent);
        break;
      case "partyPositions":
        this.chart.showPartyPositions(uiEvent);
        break;
      case "players":
        this.players.list.value = uiEvent;
        break;
      case "role":
        if (uiEvent.role !== this.players.role.value) this.account.refresh();
        this.players.role.value = uiEvent.role;
        if (uiEvent.role !== "player") this.account.offerPassword();
        break;
      case "progress":
        this.account.offerPassword();
        break;
      case "saving":
        this.isSavingFailing = uiEvent.isFailing;
        break;
      case "invitation":
        this.party.showInvitation(uiEvent);
        break;
      case "clear":
        this.readouts.clear(slot);
        this.signs.set(slot, undefined);
        this.panels.clear(slot);
        if (slot === "placing") this.placer.show(undefined);
        this.markers.clear(slot);
        if (slot === "dialogue") this.dialogue.show(undefined);
    }
  }

  hear(line: ChatLine, figures: Figures): void {
    const { kind, name, text } = line;
    this.chat.add(line);
    if (kind === "announcement") this.toasts.add(text, ANNOUNCEMENT_SECONDS);
    if (["world", "map", "nearby", "emote"].includes(kind)) this.bubbles.add(name, text, kind === "emote", figures);
  }

  /** Shows the connection's state. An undefined `trouble` means that all is well. */
  showLink(trouble: string | undefined, isConnected: boolean): void {
    this.isConnected = isConnected;
    this.banner.value = trouble ?? (this.isSavingFailing ? UNSAVED : "");
  }

  /** Takes away all that the last map's script showed. */
  wipe(): void {
    this.readouts.clearAll();
    this.signs.clearAll();
    this.panels.clearAll();
    this.placer.show(undefined);
    this.markers.clearAll();
    this.dialogue.show(undefined);
    this.bubbles.clearAll();
    this.health.show(undefined);
    this.isSavingFailing = false;
  }

  /** Resolves once the screen is dark. */
  fade(isDark: boolean): Promise<void> {
    this.isDark.value = isDark;
    return new Promise((resolve) => setTimeout(resolve, FADE_MS));
  }

  get hasSigns(): boolean {
    return this.markers.count + this.bubbles.count > 0 || this.voice.value?.marks.isNeeded === true;
  }

  /** Moves the bubbles and markers that stand over heads and places. */
  place(camera: Camera, figures: Figures, info: SceneInfo): void {
    this.markers.place(camera, figures, info);
    this.bubbles.place(camera, figures, info);
    this.voice.value?.marks.place(camera, figures, info);
    this.arrange();
  }

  /** Keeps the markers and bubbles clear of all else. */
  arrange(): void {
    if (this.markers.count + this.bubbles.count === 0) return;
    this.space.reset();
    this.markers.arrange(this.space);
    this.bubbles.arrange(this.space);
  }

  /** Call when the screen's size has changed. */
  measureSignsAgain(): void {
    for (const { sign } of [...this.markers.signs, ...this.bubbles.shown.value]) sign.forgetSize();
  }

  /** Shows the player's health and speed, and what they are offered. */
  follow(figures: Figures, gunnery: Gunnery): void {
    const offered = this.core.offered_place();
    const next = this.core.next_station();
    const prompts = gunnery.vehicle ? VEHICLE_PROMPTS : gunnery.isSeated ? CHAIR_PROMPTS : STATION_PROMPTS;
    const station = next === undefined ? undefined : prompts[STATIONS[next]];
    this.buttons.offer(station ?? (offered < 0 ? undefined : this.core.prompt_at(offered)), station !== undefined);
    this.health.show(figures.looksAt(figures.start).health);
    this.speedometer.follow(gunnery);
  }

  private say(text: string): boolean {
    const listing = /^\/players\b(.*)/i.exec(text);
    if (listing) this.players.open(listing[1].trim());
    else if (this.isConnected) this.core.say(text);
    return this.isConnected;
  }
}
