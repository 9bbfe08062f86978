import { Slot } from "../../storage";
import type { Identity } from "./identity";

export interface Choice {
  name: string;
  avatar?: string;
}

interface Objection {
  why: string;
  /** The nearest name that is free, unless the name is refused outright. */
  instead: string | null;
}

const LINK = /^#(owner|invite|recover)=([\w-]+)/;

/** The last invitation is kept to let in the next person at this tab, after the previous one has signed out. */
const LAST_INVITATION = new Slot("sessionStorage", "invitation");

/** The link that a player has come by. Nothing is used up until they join, since messaging apps open links by themselves. */
export class EntryLink {
  /** What the join screen says of the link. */
  readonly notes: string[] = [];
  /** What the chat says once they have joined. */
  readonly news: string[] = [];
  /** Why the link does not work. */
  trouble = "";
  recovery: { code: string; name: string } | undefined;
  private pass: { secret: string; isForOwner: boolean } | undefined;

  constructor(
    private readonly identity: Identity,
    private readonly party: string | undefined,
  ) {
    addEventListener("hashchange", () => LINK.test(location.hash) && location.reload());
  }

  get mayJoin(): boolean {
    return this.identity.me?.mayJoin === true || this.pass !== undefined;
  }

  /** `notice` is one that the server has sent with the page. */
  async start(notice: string | undefined): Promise<void> {
    if (notice) this.notes.push(notice);
    await Promise.all([this.tryLink(), this.tryParty()]);
  }

  async objectTo(name: string): Promise<Objection | null> {
    const details = { name, secret: this.pass?.secret };
    return (await this.identity.ask<{ objection: Objection | null }>("tryName", details)).objection;
  }

  /** Uses the link, as the player who is now joining. */
  async finish(name: string): Promise<void> {
    const { identity, pass } = this;
    if (pass) {
      try {
        await identity.change("redeem", { secret: pass.secret, name });
      } catch (error) {
        if (pass.isForOwner || !identity.me?.mayJoin) throw error;
      }
    }
    if (pass?.isForOwner) this.news.push("You are now this world's owner. The ☰ menu has your admin page.");
    if (LINK.test(location.hash)) history.replaceState(null, "", location.pathname + location.search);
  }

  private async tryLink(): Promise<void> {
    const earlier = this.identity.me?.mayJoin || this.identity.me?.name ? undefined : LAST_INVITATION.get();
    const [link, kind, secret] = LINK.exec(location.hash) ?? LINK.exec(earlier ?? "") ?? [];
    if (kind === "invite") LAST_INVITATION.set(link);
    try {
      if (kind === "recover") {
        this.recovery = { code: secret, ...(await this.identity.ask<{ name: string }>("tryCode", { code: secret })) };
      } else if (kind) {
        this.pass = { secret, ...(await this.identity.ask<{ isForOwner: boolean }>("tryLink", { secret })) };
        if (this.pass.isForOwner) this.notes.push("Whoever joins now becomes this world's owner.");
      }
    } catch (error) {
      // An expired invitation is not reported to a player who is let in anyway, or if it was an earlier player's.
      if (kind !== "invite" || (!this.identity.me?.mayJoin && link !== earlier))
        this.trouble = (error as Error).message;
    }
  }

  private async tryParty(): Promise<void> {
    if (!this.party) return;
    const { founder } = await this.identity.ask<{ founder: string | null }>("tryParty", { code: this.party });
    this.notes.push(
      founder
        ? `You are joining ${founder}'s party.`
        : "That party link is no longer good: ask your friend for a new one.",
    );
  }
}
