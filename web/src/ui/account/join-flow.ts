import { signal } from "@preact/signals";
import { t } from "../../words/words";
import type { Choice, EntryLink } from "./entry-link";
import type { Guest, Identity, Me } from "./identity";
import { Note } from "./note";

const UNINVITED = "This world needs an invitation link. Ask its host for one.";

export type JoinView = "join" | "sign-in" | "recover" | "guests";

/** All that the join screen shows at one step. */
export interface JoinStep {
  view: JoinView;
  me: Me;
  mayJoin: boolean;
  recovery: EntryLink["recovery"];
  guests: Guest[];
}

/** Finds out who is joining: someone who is returning, or a newcomer with a name, a password or a recovery code. */
export class JoinFlow {
  /** It is undefined while the player is not being asked anything. */
  readonly step = signal<JoinStep>();
  readonly name = signal("");
  readonly isShared = signal(false);
  readonly note = new Note();
  private guests: Guest[] = [];
  private resolve: (choice: Choice) => void = () => {};

  constructor(
    readonly identity: Identity,
    readonly link: EntryLink,
  ) {}

  /** Joins by a link that names its player. The screen is shown only if there is something to tell or to ask. */
  async skip(choice: Choice): Promise<Choice> {
    const { link, me } = this;
    const objection = me.name || !link.mayJoin ? null : await link.objectTo(choice.name);
    if (link.recovery || (objection && !objection.instead)) return this.ask(objection?.why);
    if (link.trouble) link.news.push(link.trouble);
    await link.finish(choice.name);
    return choice;
  }

  async ask(problem = this.link.trouble): Promise<Choice> {
    this.isShared.value = this.identity.isShared;
    this.guests = await this.identity.listGuests();
    this.show(this.link.recovery ? "recover" : "join");
    if (problem) this.note.showError(`${t(problem)} ${t(this.note.content.value.text)}`.trim());
    return new Promise((resolve) => {
      this.resolve = resolve;
    });
  }

  /** Leaving the first view gives up a recovery link. */
  goTo(view: JoinView): void {
    this.link.recovery = undefined;
    this.show(view);
  }

  async join(avatar: string | undefined): Promise<void> {
    const { link, identity, me } = this;
    const name = me.name || this.name.value;
    const objection = me.name ? null : await link.objectTo(name);
    if (objection?.instead) this.name.value = objection.instead;
    if (objection) {
      const advice = objection.instead ? `Join as ${objection.instead}, or sign in if it is yours.` : "";
      throw new Error(`${t(objection.why)} ${t(advice)}`.trim());
    }
    await identity.keep(this.isShared.value);
    await link.finish(name);
    this.step.value = undefined;
    this.resolve({ name, avatar });
  }

  async signIn(name: string, password: string): Promise<void> {
    await this.identity.signIn("signIn", { name, password }, this.isShared.value);
    this.show("join");
  }

  async recover(code: string, password: string): Promise<void> {
    const { notice } = await this.identity.signIn("recover", { code, password }, this.isShared.value);
    if (notice) this.link.news.push(notice);
    this.goTo("join");
    if (this.link.mayJoin) await this.join(undefined);
  }

  async resumeGuest(guest: Guest): Promise<void> {
    await this.identity.become(guest);
    this.show("join");
  }

  async switchPlayer(): Promise<void> {
    const { name, role, hasPassword, isVouchedFor } = this.me;
    await this.identity.makeWay();
    this.guests = await this.identity.listGuests();
    this.show("join");
    if (role !== "player" && !hasPassword && !isVouchedFor)
      this.note.showError(`${name} has no password, and will need a recovery code once someone else has joined here.`);
  }

  private get me(): Me {
    return this.identity.me as Me;
  }

  private show(view: JoinView): void {
    const { mayJoin, recovery } = this.link;
    this.step.value = { view, me: this.me, mayJoin, recovery, guests: this.guests };
    this.note.show(view === "join" && !mayJoin ? UNINVITED : "");
  }
}
