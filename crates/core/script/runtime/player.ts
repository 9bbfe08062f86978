import type * as api from "holm";
import { isHolding } from "./actions";
import { flag, optional, text } from "./checks";
import { Dialogue } from "./dialogue";
import { Entity } from "./entity";
import type { PartyInfo } from "./generated/calls";
import { assertUnrestrained, Listeners, state } from "./jobs";
import { ask, catalogue, native, PLAYER_KIND } from "./native";
import { HOTBAR, Panels, type Source, slotOf } from "./panels";
import { Placer } from "./placing";
import { onUndo, tell } from "./promises";
import { joinQueue, leaveQueue, queueOf } from "./queues";
import { lendScreen, Screen } from "./screen";
import { areaName, MOST_TEAM_CHARS, mapName, travel } from "./travel";
import { SharedDocument } from "./update";
import { handlerOf, openDocument, type View } from "./views";
import { voiceRules } from "./voice";

const SPECTATOR_MOVEMENT = { flies: true, speed: 12 };

export const joinListeners = new Listeners<[Player]>();
/** In order of arrival. */
export const players = new Set<Player>();
const parties = new Map<string, Party>();

class Party implements api.Party {
  members: PartyInfo["members"] = [];
  readonly here = new Set<Player>();
  readonly id: string;
  readonly document: SharedDocument;

  constructor({ key }: PartyInfo) {
    this.id = key;
    this.document = new SharedDocument(key, catalogue.data.party, "party");
    parties.set(this.id, this);
  }

  get data(): object {
    return this.document.data;
  }

  get players(): api.Player[] {
    return [...this.here];
  }

  update<Result>(change: (data: object) => Result): Promise<Result> {
    return this.document.update(change);
  }

  toJSON(): object {
    return { id: this.id, members: this.members };
  }
}

export interface Player extends Omit<api.Screen, "panel" | "hotbar"> {}

// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: `lendScreen` adds those methods
export class Player extends Entity implements api.Player {
  declare readonly kind: "player";
  readonly account: string;
  readonly screen = new Screen(this);
  readonly dialogue = new Dialogue(this);
  readonly panels = new Panels(this);
  readonly placer = new Placer(this);
  /** Whether `onJoin` has run for them, which it does not for those who come to watch. */
  hasJoined = false;
  #party: Party | undefined;
  #team: string;
  #isSpectator: boolean;
  #isAway = false;
  readonly #data: object;

  constructor(handle: number, account: string, team: string, isSpectator: boolean) {
    super(handle, PLAYER_KIND);
    this.account = account;
    this.#team = team;
    this.#isSpectator = isSpectator;
    if (isSpectator) this.setMovement(SPECTATOR_MOVEMENT);
    const key = `player ${account}`;
    const assertWritable = (): void => {
      if (state.updatingFor !== key) this.live();
    };
    this.#data = openDocument({ assertWritable }, key, catalogue.data.player, "player.data");
    players.add(this);
  }

  get data(): object {
    return this.#data;
  }

  get party(): Party {
    this.live();
    return this.#party as Party;
  }

  get team(): string | undefined {
    return this.#team || undefined;
  }

  set team(given: string | undefined) {
    const [before, team] = [this.#team, optional(given, (it) => text(it, "a team", MOST_TEAM_CHARS)) ?? ""];
    tell({ team: { player: this.live(), team } });
    this.#team = team;
    onUndo(() => {
      if (this.#team === team) this.#team = before;
    });
  }

  get isSpectator(): boolean {
    return this.#isSpectator;
  }

  set isSpectator(isSpectator: boolean) {
    if (flag(isSpectator, "isSpectator") === this.#isSpectator) return;
    assertUnrestrained();
    native.command(this.live(), JSON.stringify({ spectate: isSpectator }));
    this.#isSpectator = isSpectator;
    this.setMovement(isSpectator ? SPECTATOR_MOVEMENT : undefined);
    this.panels.showShared(HOTBAR);
    if (isSpectator) this.placer.stop();
    else this.join();
  }

  setVoice(given?: api.VoiceOptions): void {
    tell({ voice: { player: this.live(), rules: voiceRules(given) } });
  }

  get isAway(): boolean {
    return this.#isAway;
  }

  setAway(isAway: boolean): void {
    this.#isAway = isAway;
  }

  get queued(): string | undefined {
    return queueOf(this);
  }

  join(): void {
    if (!this.hasJoined) joinListeners.emit([this]);
    this.hasJoined = true;
  }

  travel(destination: string, area?: string): void;
  travel(destination: string, options: api.TravelOptions): Promise<boolean>;
  travel(destination: string, how?: string | api.TravelOptions): Promise<boolean> | undefined {
    if (typeof how === "object" && how !== null) return travel([this], destination, how);
    assertUnrestrained();
    const map = mapName(destination);
    ask({ travel: { player: this.live(), map, arrive: optional(how, (name) => areaName(map, name)) } });
    return undefined;
  }

  queue(name: string, given?: api.QueueOptions): Promise<boolean> {
    return joinQueue([...this.party.here], name, given);
  }

  leaveQueue(): void {
    leaveQueue(this);
  }

  isHolding(action: string): boolean {
    return isHolding(this, action);
  }

  ask<const C extends string>(words: string, offered: C[] = [], given?: api.AskOptions): Promise<C | undefined> {
    return this.dialogue.ask(words, offered, given) as Promise<C | undefined>;
  }

  panel(name: string, source: Source): void {
    this.panels.show(slotOf(name), source);
  }

  hasPanel(name: string): boolean {
    return this.panels.has(slotOf(name));
  }

  hotbar(source: Source): void {
    this.panels.show(HOTBAR, source);
  }

  place(kind: string, given?: api.PlaceOptions): Promise<api.Placement | undefined> {
    return this.placer.start(kind, given);
  }

  stopPlacing(): void {
    this.placer.stop();
  }

  setParty(facts: PartyInfo | undefined): void {
    const [before, party] = [this.#party, facts && (parties.get(facts.key) ?? new Party(facts))];
    if (party && facts) party.members = facts.members;
    if (party === before) return;
    this.#party = party;
    party?.here.add(this);
    if (before?.here.delete(this) && before.here.size === 0) {
      parties.delete(before.id);
      keepLastValue(before.data);
    }
  }

  override forget(): void {
    keepLastValue(this.#data);
    this.setParty(undefined);
    players.delete(this);
    super.forget();
    this.dialogue.end();
    this.placer.end();
    this.panels.forget();
  }
}

/** Detaches a document's view, so that a script can still read its last value once the map has released it. */
function keepLastValue(data: object): void {
  native.detach((handlerOf(data) as View).cursor);
}

lendScreen(Player.prototype, (player) => player.screen);
