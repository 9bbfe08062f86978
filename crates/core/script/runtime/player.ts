import type * as api from "holm";
import { choice, optional, options, refuse, text } from "./checks";
import { Entity } from "./entity";
import type { PartyInfo } from "./generated/calls";
import { assertUnrestrained, state } from "./jobs";
import { ask, catalogue, native, PLAYER_KIND } from "./native";
import { Wait } from "./promises";
import { lendScreen, Screen } from "./screen";
import { SharedDocument } from "./update";
import { handlerOf, openDocument, type View } from "./views";

const MOST_CHOICES = 12;

/** In order of arrival. */
export const players = new Set<Player>();
const parties = new Map<string, Party>();
let dialogues = 0;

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

export interface Player extends api.Screen {}

// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: `lendScreen` adds those methods
export class Player extends Entity implements api.Player {
  declare readonly kind: "player";
  readonly account: string;
  readonly screen = new Screen(this);
  #party: Party | undefined;
  #dialogue: { id: number; choices: string[]; wait: Wait<string | undefined> } | undefined;
  readonly #data: object;

  constructor(handle: number, account: string) {
    super(handle, PLAYER_KIND);
    this.account = account;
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

  travel(destination: string, area?: string): void {
    assertUnrestrained();
    const maps = Object.keys(catalogue.maps);
    const map = maps[choice(destination, "map", maps)];
    const arrive = optional(area, (name) => catalogue.maps[map][choice(name, `area of ${map}`, catalogue.maps[map])]);
    ask({ travel: { player: this.live(), map, arrive } });
  }

  ask<const C extends string>(words: string, offered: C[] = [], given?: { speaker?: string }): Promise<C | undefined> {
    if (!Array.isArray(offered) || offered.length > MOST_CHOICES) refuse("the choices", "a list of up to 12", offered);
    const speaker = optional(options(given, "speaker").speaker, (it) => text(it, "the speaker", 100));
    const [id, choices] = [++dialogues, offered.map((it) => text(it, "a choice", 200))];
    this.screen.keep("dialogue", { type: "dialogue", id, speaker, text: text(words, "a dialogue"), choices });
    this.#endDialogue(-1);
    const wait = Wait.ofHandler<string | undefined>(true);
    this.#dialogue = { id, choices: [...offered], wait };
    wait.onEnd = () => this.hearAnswer(id, -1);
    return wait.promise as Promise<C | undefined>;
  }

  hearAnswer(id: number, index: number): void {
    if (this.#dialogue?.id !== id) return;
    this.screen.keep("dialogue", undefined);
    this.#endDialogue(index);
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
    this.#endDialogue(-1);
  }

  #endDialogue(index: number): void {
    this.#dialogue?.wait.succeedSoon(this.#dialogue.choices[index], this);
    this.#dialogue = undefined;
  }
}

/** Detaches a document's view, so that a script can still read its last value once the map has released it. */
function keepLastValue(data: object): void {
  native.detach((handlerOf(data) as View).cursor);
}

lendScreen(Player.prototype, (player) => player.screen);
