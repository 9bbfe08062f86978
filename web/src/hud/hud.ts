import type { Core } from "../../core/core.js";
import type { Cue } from "../cues";
import type { Figures } from "../figures";
import { Buttons } from "./buttons";
import { Chat } from "./chat";
import { Dialogue } from "./dialogue";
import { element } from "./element";
import { Markers } from "./markers";
import { Panels } from "./panels";
import { Party } from "./party";

const FADE_MS = 220;

/** Everything in front of the world. */
export class Hud {
  readonly chat: Chat;
  readonly party: Party;
  readonly buttons = new Buttons();
  readonly markers = new Markers();
  private readonly panels = new Panels();
  private readonly dialogue: Dialogue;
  private health = -1;

  constructor(private readonly core: Core) {
    this.chat = new Chat((text) => core.say(text));
    this.party = new Party(core);
    this.dialogue = new Dialogue((id, choice) => core.answer(id, choice));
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
        this.chat.add("notice", [cue.text]);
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
      case "invitation":
        this.party.invite(cue);
        break;
      case "clear":
        this.panels.clear(slot);
        this.markers.clear(slot);
        if (slot === "dialogue") this.dialogue.show(undefined);
    }
  }

  /** Takes away all that the last map's script showed. */
  wipe(): void {
    this.panels.clearAll();
    this.markers.clearAll();
    this.dialogue.show(undefined);
    this.health = -1;
  }

  /** Resolves once the screen is dark. */
  fade(isDark: boolean): Promise<void> {
    element("fade").classList.toggle("dark", isDark);
    return new Promise((resolve) => setTimeout(resolve, FADE_MS));
  }

  /** The player's health, and what they are offered. */
  follow(figures: Figures): void {
    const offered = this.core.offered_place();
    this.buttons.offer(offered < 0 ? undefined : this.core.prompt_at(offered));
    const { health } = figures.looksAt(figures.start);
    const bar = element<HTMLProgressElement>("health");
    Object.assign(bar, { hidden: !health, max: health?.most ?? 1, value: health?.left ?? 0 });
    if (health && health.left < this.health) element("hurt").animate({ opacity: [1, 0] }, 600);
    element("hurt").classList.toggle("dead", health?.left === 0);
    this.health = health?.left ?? -1;
  }
}
