import { Slot } from "../../storage";
import type { Role } from "../../ui-events";
import { request } from "./request";

export interface Me {
  /** Empty until the player first joins. */
  name: string;
  avatar: string | null;
  role: Role;
  hasPassword: boolean;
  /** Whether a guest has anything to lose. */
  hasProgress: boolean;
  isVouchedFor: boolean;
  isSignedOut: boolean;
  mayJoin: boolean;
  isSaved: boolean;
  /** Why the change that was asked for has given them another name. */
  notice?: string | null;
  /** The base of links for other players, or null if this page's own address will do. */
  playersUrl: string | null;
}

export interface Guest {
  token: string;
  name: string;
}

/** The token of the player whom this browser remembers. The server keeps a copy of this and of `SET_ASIDE` in a cookie. */
const BROWSER = new Slot("localStorage", "token");
/** The tokens of guests whom someone else has replaced in this browser, newest first. They have no other way back in. */
const SET_ASIDE = new Slot("localStorage", "former token");
/** The prefix of all this browser's tokens, so that a ban or a mute holds for its other guests too. */
const MARK = new Slot("localStorage", "mark");
const SHARED = new Slot("localStorage", "shared computer");
const TAB = new Slot("sessionStorage", "token");
/** The `?name` with which this tab last played. */
const TAB_GUEST = new Slot("sessionStorage", "guest");
/** When this tab's last page was closed, if its sign-in must end with it. */
const CLOSED = new Slot("sessionStorage", "closed");
/**
 * A page that opens within this long of the last is a reload. A later one may be a closed tab that the browser has restored with
 * all its storage.
 */
const RELOAD_MS = 30_000;
const MOST_SET_ASIDE = 12;

/** The secret by which the server knows this player. It is made here, and is never in an address. */
export class Identity {
  token: string;
  /** The player, as the server last described them. */
  me: Me | undefined;
  private slot: Slot;

  /** Given a `guest`'s name, the identity is that guest's, and belongs to this tab alone. */
  constructor(readonly guest?: string) {
    TAB_GUEST.set(guest);
    this.slot = guest ? new Slot("sessionStorage", `guest ${guest}`) : TAB.get() ? TAB : BROWSER;
    this.token = this.slot.get() ?? newToken();
    if (guest) this.slot.set(this.token);
    addEventListener("pagehide", () => {
      if (this.slot === TAB && (this.isShared || this.me?.isVouchedFor)) CLOSED.set(String(Date.now()));
    });
    addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  }

  /** Whoever has last played in this tab. */
  static ofThisTab(): Identity {
    return new Identity(TAB_GUEST.get());
  }

  get isPassing(): boolean {
    return this.slot !== BROWSER;
  }

  get isShared(): boolean {
    return SHARED.get() !== undefined;
  }

  /** Finds out who this is. A token `given` by the server is this tab's from now on. */
  async start(given?: string, isShared = false): Promise<Me> {
    const hasBeenClosed = Date.now() - Number(CLOSED.take() ?? Date.now()) > RELOAD_MS;
    if (isShared) SHARED.set("yes");
    if (this.guest) return this.describe();
    if (given || hasBeenClosed) await this.retire(TAB);
    if (given) TAB.set(given);
    const recalled = BROWSER.get() || SET_ASIDE.get() ? undefined : await this.recall();
    this.slot = given || TAB.get() ? TAB : BROWSER;
    this.token = given || this.slot.get() || recalled || newToken();
    const me = await this.describe();
    if (this.slot === BROWSER && me.name) await this.remember(this.token);
    return me;
  }

  async describe(): Promise<Me> {
    const me = await this.change("describe");
    if (!me.isSignedOut) return me;
    await this.forget();
    return this.change("describe");
  }

  /** Remembers this player in place of any other: in the browser, or on a shared computer in this tab alone. */
  async keep(isShared: boolean): Promise<void> {
    const [from, wasShared] = [this.slot, this.isShared];
    const wasRemembered = BROWSER.get() === this.token || listSetAside().includes(this.token);
    let to = from;
    if (from === BROWSER && isShared) to = TAB;
    else if (from === TAB && wasShared && !isShared && !this.me?.isVouchedFor) to = BROWSER;
    for (const slot of [from, to]) if (slot.get() !== this.token) await this.retire(slot);
    if (!this.guest) SHARED.set(isShared ? "yes" : undefined);
    from.set(undefined);
    to.set(this.token);
    this.slot = to;
    // A guest whom the browser knew before it was shared has no other way back.
    const staysKnown = wasRemembered && to !== BROWSER && this.me !== undefined && isGuest(this.me);
    setAside([...(staysKnown ? [this.token] : []), ...listSetAside().filter((token) => token !== this.token)]);
    if (!this.guest) await this.remember(to === BROWSER ? this.token : BROWSER.get());
  }

  /** Signs a new token in as an existing player, by password or by recovery code. */
  async signIn(action: "signIn" | "recover", details: object, isShared: boolean): Promise<Me> {
    const token = newToken();
    const { notice } = await this.change(action, { ...details, token });
    this.token = token;
    await this.keep(isShared);
    return { ...(await this.describe()), notice };
  }

  /** Has the provider's code vouch for a new token, which is then for `start`. */
  async vouch(details: object): Promise<{ token: string; notice?: string }> {
    const token = newToken();
    const { notice } = await this.ask<Me>("finishProvider", { ...details, token });
    return { token, notice: notice ?? undefined };
  }

  async signOut(): Promise<void> {
    await this.ask("signOut");
    await this.forget();
  }

  /** Handles "Not you?". Staff who have no password would be locked out, so they are remembered until `keep` replaces them. */
  async makeWay(): Promise<Me> {
    const { role, hasPassword, isVouchedFor } = await this.describe();
    if (role === "player" || hasPassword || isVouchedFor) await this.retire(this.slot, this.token);
    if (!this.guest && !this.slot.get()) this.slot = BROWSER;
    this.token = newToken();
    if (!this.guest) await this.remember(BROWSER.get());
    return this.describe();
  }

  /** Lists the players who have been set aside, and are still guests. */
  async listGuests(): Promise<Guest[]> {
    const tokens = this.guest ? [] : listSetAside();
    const described = await Promise.all(tokens.map((token) => this.ask<Me>("describe", { token })));
    return tokens.flatMap((token, at) => (isGuest(described[at]) ? [{ token, name: described[at].name }] : []));
  }

  become({ token }: Guest): Promise<Me> {
    this.token = token;
    return this.describe();
  }

  /** Takes a new token, and leaves the present identity to whichever tab has it. */
  becomeAnotherGuest(): void {
    if (!this.isPassing) this.slot = TAB;
    this.token = newToken();
    this.slot.set(this.token);
  }

  /** Sends a request whose answer describes the player as they then are. */
  async change(action: string, details?: object): Promise<Me> {
    this.me = await this.ask<Me>(action, details);
    return this.me;
  }

  ask<Answer>(action: string, details: object = {}): Promise<Answer> {
    return request("account", { action, token: this.token, isPassing: this.isPassing, ...details });
  }

  /** Drops a token that the server no longer honours. Another tab may already have stored a new one in its place. */
  async forget(): Promise<void> {
    if (this.slot.get() === this.token) this.slot.set(undefined);
    this.token = newToken();
    if (this.guest) return this.slot.set(this.token);
    this.slot = BROWSER;
    await this.remember(BROWSER.get());
  }

  /** Empties a slot. A guest of the browser is set aside, and anyone else's token is revoked. */
  private async retire(slot: Slot, token = slot.get()): Promise<void> {
    if (!token) return;
    const me = await this.ask<Me>("describe", { token, isPassing: false });
    if (slot === BROWSER && isGuest(me)) setAside([token, ...listSetAside().filter((other) => other !== token)]);
    else await this.ask("signOut", { token, isPassing: false });
    if (slot.get() === token) slot.set(undefined);
  }

  /** Fills the storage from the cookie. Returns the browser's token, in case the storage is blocked. */
  private async recall(): Promise<string | undefined> {
    const { tokens } = await this.ask<{ tokens: string[] }>("recall");
    const [own, ...guests] = tokens;
    const [, mark] = /^(\w+)\./.exec(tokens.find(Boolean) ?? "") ?? [];
    if (mark) MARK.set(mark);
    if (own) BROWSER.set(own);
    setAside(guests.filter(Boolean));
    return own;
  }

  private async remember(own = ""): Promise<void> {
    const isFramed = window !== top && isSecureContext;
    await this.ask("remember", { tokens: [own, ...listSetAside()], isFramed });
  }
}

function isGuest({ name, role, hasPassword, isVouchedFor }: Me): boolean {
  return name !== "" && role === "player" && !hasPassword && !isVouchedFor;
}

function listSetAside(): string[] {
  return SET_ASIDE.get()?.split(" ") ?? [];
}

function setAside(tokens: string[]): void {
  SET_ASIDE.set(tokens.slice(0, MOST_SET_ASIDE).join(" ") || undefined);
}

function newToken(): string {
  const mark = MARK.get() ?? randomHex(16);
  MARK.set(mark);
  return `${mark}.${randomHex(32)}`;
}

function randomHex(bytes: number): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, "0")).join(
    "",
  );
}
