import type { Role } from "../cues";
import { request } from "./request";
import { Slot } from "./storage";

export interface Me {
  /** Empty until they first join. */
  name: string;
  avatar: string | null;
  role: Role;
  hasPassword: boolean;
  isVouchedFor: boolean;
  isSignedOut: boolean;
  mayJoin: boolean;
  isSaved: boolean;
}

const BROWSER = new Slot("localStorage", "token");
/** The guest that this browser was before it signed in, so that signing in loses nothing. */
const BEFORE = new Slot("localStorage", "former token");
/** Starts each of this browser's tokens, so that a ban or a mute holds for its other guests too. */
const MARK = new Slot("localStorage", "mark");
const TAB = new Slot("sessionStorage", "token");

/** The secret by which the server knows this player. It is made here, and only ever sent in a message's body. */
export class Identity {
  token: string;
  private slot: Slot;

  /** With a `guest`'s name, that guest of this tab alone. A token `given` by the server is also this tab's. */
  constructor(guest?: string, given?: string) {
    if (given) TAB.set(given);
    this.slot = guest && !given ? new Slot("sessionStorage", `guest ${guest}`) : TAB.get() ? TAB : BROWSER;
    this.token = given || (this.slot.get() ?? newToken());
    this.slot.set(this.token);
  }

  get isPassing(): boolean {
    return this.slot !== BROWSER;
  }

  async describe(): Promise<Me> {
    const me = await this.ask("describe");
    if (!me.isSignedOut) return me;
    this.forget();
    return this.ask("describe");
  }

  tryLink(secret: string): Promise<Me> {
    return this.ask("tryLink", { secret });
  }

  redeem(secret: string): Promise<Me> {
    return this.ask("redeem", { secret, isPassing: this.isPassing });
  }

  setPassword(password: string, current: string): Promise<Me> {
    return this.ask("setPassword", { password, current });
  }

  async signIn(name: string, password: string): Promise<Me> {
    const [token, earlier] = [newToken(), await this.ask("describe")];
    const me = await this.ask("signIn", { name, password, token });
    if (!this.isPassing && earlier.name && !earlier.hasPassword) BEFORE.set(this.token);
    this.use(token);
    return me;
  }

  async signOut(): Promise<void> {
    await this.ask("signOut");
    this.forget();
  }

  /** For a token that the server no longer honours. */
  forget(): void {
    if (this.slot === TAB) {
      TAB.set(undefined);
      this.slot = BROWSER;
      this.use(BROWSER.get() ?? newToken());
    } else this.use((this.isPassing ? undefined : BEFORE.take()) ?? newToken());
  }

  /** Leaves the present identity to whichever tab has it. */
  becomeAnotherGuest(): void {
    if (!this.isPassing) this.slot = TAB;
    this.use(newToken());
  }

  private use(token: string): void {
    this.token = token;
    this.slot.set(token);
  }

  private ask(action: string, details: object = {}): Promise<Me> {
    return request("account", { action, token: this.token, ...details });
  }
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
