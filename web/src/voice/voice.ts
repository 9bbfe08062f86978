import { signal } from "@preact/signals";
import type { Core } from "../../core/core.js";
import type { Camera } from "../camera";
import { commandOf } from "../controls/bindings";
import { isForElement } from "../controls/focus";
import { type Figures, KIND, ROW_LENGTH, X, Y, Z } from "../figures";
import type { HeardVoice } from "../session";
import { changeSettings, followSettings, settings } from "../settings";
import { bearingOf } from "../sound/sounds";
import { Slot } from "../storage";
import type { UiEventOf } from "../ui-events";
import type { Levels } from "./messages";
import { Microphone } from "./microphone";
import { Playback } from "./playback";

const FOR_PARTY = new Slot("sessionStorage", "talks to party");
export const TALK_KEY = "KeyV";
/** The settings list this many of those who have lately been heard, and keep the volumes of this many. */
const MOST_RECENT = 12;
const MOST_VOLUMES = 200;

/** Someone who has been heard. */
export interface Talker {
  account: string;
  name: string;
  /** Their entity, unless they are speaking to the party. */
  id: number | undefined;
  level: number;
}

/** The player's voice and the voices that they hear. It is loaded only in a world that has them. */
export class Voice {
  /** Why this browser cannot take part, if it cannot. */
  readonly obstacle = findObstacle();
  readonly microphone: Microphone;
  readonly status = signal<UiEventOf<"voice">>();
  /** Only the player changes this, or what was meant for a party that has broken up would be heard by those nearby. */
  readonly isForParty = signal(FOR_PARTY.get() !== undefined);
  readonly isKeyHeld = signal(false);
  readonly hearing = signal<Talker[]>([]);
  readonly recent = signal<Talker[]>([]);
  private readonly playback = new Playback((levels) => this.showLevels(levels));
  private isDeaf = false;

  /** `flush` sends what the core has queued and returns whether it could, and `tell` shows the player a sentence. */
  constructor(
    private readonly core: Core,
    private readonly figures: Figures,
    private readonly camera: Camera,
    flush: () => boolean,
    private readonly tell: (text: string) => void,
  ) {
    const send = (sequence: number, opus: Uint8Array): boolean => {
      core.speak(sequence, this.isForParty.value, opus);
      return flush();
    };
    this.microphone = new Microphone(send, tell);
    const isTalkKey = (event: KeyboardEvent): boolean => commandOf(event.code) === TALK_KEY;
    addEventListener("keydown", (event) => {
      if (isTalkKey(event) && !isForElement(event) && !event.ctrlKey && !event.metaKey) this.holdKey(true);
    });
    addEventListener("keyup", (event) => isTalkKey(event) && this.holdKey(false));
    addEventListener("blur", () => this.holdKey(false));
    followSettings(() => this.applySettings());
  }

  /** The server says this again in each map. With nothing, the world has no voice any more. */
  show(status: UiEventOf<"voice"> | undefined): void {
    const [before, isOn] = [this.status.value, this.microphone.isOn.value];
    if (isOn && status?.refusal && status.refusal !== before?.refusal) this.tell(status.refusal);
    if (isOn && !status) this.tell("There is no voice here, so your microphone is off.");
    if (!status) this.microphone.turnOff();
    this.status.value = status;
    if (status?.hasParty && !this.isDeaf) this.playback.prefetch();
    if (this.isDeaf) this.core.deafen(true);
    this.applySettings();
  }

  /** Why nobody can hear the player, if that is so. */
  get trouble(): string | undefined {
    const status = this.status.value;
    const isAlone = this.isForParty.value && status?.hasParty === false;
    return (
      this.obstacle ?? status?.refusal ?? (isAlone ? "You are talking to your party, and nobody is in it." : undefined)
    );
  }

  talkToParty(isForParty: boolean): void {
    this.isForParty.value = isForParty;
    FOR_PARTY.set(isForParty ? "yes" : undefined);
  }

  toggleMicrophone(): void {
    if (this.microphone.isOn.value) this.microphone.turnOff();
    else if (this.obstacle) this.tell(this.obstacle);
    else void this.microphone.turnOn();
    if (this.microphone.isOn.value && this.trouble) this.tell(this.trouble);
  }

  holdKey(isHeld: boolean): void {
    this.isKeyHeld.value = isHeld;
    this.applySettings();
  }

  hear({ account, name, entity, channel, sequence, opus, loudness }: HeardVoice): void {
    if (this.isDeaf) return;
    const [id, known] = [entity ?? undefined, this.recent.value.find((it) => it.account === account)];
    if (known) Object.assign(known, { name, id });
    else this.recent.value = [...this.recent.value.slice(1 - MOST_RECENT), { account, name, id, level: 0 }];
    const gain = loudness * (settings.voiceVolume * volumeOf(account)) ** 2;
    this.playback.play({ account, sequence, opus, gain, pan: channel === "nearby" ? this.panOf(id) : 0 });
  }

  /** Call a few times a second. */
  follow(): void {
    const { numbers, start, end } = this.figures;
    this.playback.follow();
    for (let row = start + ROW_LENGTH; row < end && !this.isDeaf; row += ROW_LENGTH) {
      if (numbers[row + KIND] !== numbers[start + KIND]) continue;
      this.playback.prefetch();
      return;
    }
  }

  private panOf(id: number | undefined): number {
    this.figures.followMemory();
    const [{ numbers }, row] = [this.figures, id === undefined ? -1 : this.figures.rowOf(id)];
    return row < 0 ? 0 : bearingOf([numbers[row + X], numbers[row + Y], numbers[row + Z]], this.camera).pan;
  }

  private showLevels(levels: Levels): void {
    const hearing: Talker[] = [];
    for (const [account, level] of levels) {
      const talker = this.recent.value.find((it) => it.account === account);
      if (talker) hearing.push(Object.assign(talker, { level }));
    }
    const before = this.hearing.value;
    if (hearing.length !== before.length || hearing.some((it, at) => it !== before[at])) this.hearing.value = hearing;
  }

  private applySettings(): void {
    const isDeaf = this.obstacle !== undefined || settings.voiceVolume === 0;
    if (isDeaf !== this.isDeaf) this.core.deafen(isDeaf);
    this.isDeaf = isDeaf;
    const wanted = this.isKeyHeld.value ? "open" : settings.pushesToTalk ? "closed" : "speech";
    this.microphone.setGate(this.status.value?.refusal ? "closed" : wanted);
  }
}

export function volumeOf(account: string): number {
  return Number(settings.voiceVolumes[`#${account}`] ?? 1) || 0;
}

/** The keys are not bare numbers, since an object would sort those, and the oldest could then not be told. */
export function setVolume(account: string, volume: number): void {
  const others = Object.entries(settings.voiceVolumes).filter(([key]) => key !== `#${account}`);
  changeSettings({ voiceVolumes: Object.fromEntries([...others.slice(1 - MOST_VOLUMES), [`#${account}`, volume]]) });
}

function findObstacle(): string | undefined {
  if (!isSecureContext) return "Voice needs a link that starts with https://. Ask the host for one.";
  if (!navigator.mediaDevices?.getUserMedia || !("AudioWorkletNode" in window))
    return "This browser cannot do voice. Try a newer one.";
  return undefined;
}
