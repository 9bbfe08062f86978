import type * as api from "holm";
import { choice, optional, options, refuse, text } from "./checks";
import { changed, Document } from "./document";
import { Entity } from "./entity";
import { assertUnrestrained, enqueue } from "./jobs";
import { ask, catalogue, PLAYER_KIND } from "./native";
import { lendScreen, Screen } from "./screen";
import { SharedDocument, type Stored, sharedByKey } from "./shared";

const MOST_CHOICES = 12;

/** `PartyFacts` in `src/room.rs`. */
export interface PartyFacts {
  members: { account: string; name: string }[];
  document: Stored;
}

/** In order of arrival. */
export const players = new Set<Player>();
const parties = new Map<string, Party>();
let dialogues = 0;

class PlayerDocument extends Document {
  constructor(
    private readonly player: Entity,
    json: string,
  ) {
    super(catalogue.data.player, "player.data", json);
  }

  flush(): void {
    ask({ save: { player: this.player.handle, json: this.json() } });
  }

  assertWritable(): void {
    assertUnrestrained();
    this.player.live();
  }
}

class Party implements api.Party {
  members: PartyFacts["members"] = [];
  readonly here = new Set<Player>();
  readonly id: string;
  readonly document: SharedDocument;

  constructor({ document }: PartyFacts) {
    this.id = document.key;
    this.document = sharedByKey.get(document.key)?.retain() ?? new SharedDocument("party", document);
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
  #dialogue: { id: number; choices: string[]; resolve(choice: never): void } | undefined;
  readonly #document: PlayerDocument;

  constructor(handle: number, account: string, data: string) {
    super(handle, PLAYER_KIND);
    this.account = account;
    this.#document = new PlayerDocument(this, data);
    players.add(this);
    this.screen.open();
  }

  get data(): object {
    return this.#document.data;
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
    return new Promise((resolve) => {
      this.#dialogue = { id, choices: [...offered], resolve };
    });
  }

  hearAnswer(id: number, index: number): void {
    if (this.#dialogue?.id !== id) return;
    this.screen.keep("dialogue", undefined);
    this.#endDialogue(index);
  }

  setParty(facts: PartyFacts | undefined): void {
    const [before, party] = [this.#party, facts && (parties.get(facts.document.key) ?? new Party(facts))];
    if (party && facts) party.members = facts.members;
    if (party === before) return;
    this.#party = party;
    party?.here.add(this);
    if (before?.here.delete(this) && before.here.size === 0) {
      parties.delete(before.id);
      before.document.release();
    }
  }

  override forget(): void {
    if (changed.delete(this.#document)) this.#document.flush();
    this.screen.close();
    this.setParty(undefined);
    players.delete(this);
    super.forget();
  }

  #endDialogue(index: number): void {
    const dialogue = this.#dialogue;
    this.#dialogue = undefined;
    if (!dialogue) return;
    enqueue({ handler: () => this.isGone || dialogue.resolve(dialogue.choices[index] as never), isCancelled: false });
  }
}

lendScreen(Player.prototype, (player) => player.screen);
