import { signal } from "@preact/signals";
import { Identity, type Me } from "../ui/account/identity";
import { borrowToken } from "../ui/account/staff-tab";
import { confirm } from "./confirm";
import { showTrouble } from "./feedback";

const NO_PASSWORD =
  "You have no password, so you will need a recovery code to come back. Add one in the game's ☰ menu.";

/** Finds out who of the staff is at this page, and signs them in and out. */
export class StaffSession {
  readonly identity = Identity.ofThisTab();
  readonly isLocked = signal(false);
  private token: string | undefined;
  /** Whether the token is this tab's own, rather than one that a tab with the game has lent. */
  private isOwn = false;

  /** Resolves to the token of whoever of the staff is signed in. If nobody is, it locks the page. */
  async start(): Promise<string | undefined> {
    this.isOwn = (await this.identity.start()).role !== "player";
    this.token = this.isOwn ? this.identity.token : await borrowToken(() => location.reload());
    this.isLocked.value = !this.token || (!this.isOwn && (await this.describe()).role === "player");
    return this.isLocked.value ? undefined : this.token;
  }

  async signIn(name: string, password: string, isShared: boolean): Promise<void> {
    // If this tab plays as a named guest, staff get a separate identity, so that the guest is not replaced.
    const own = this.identity.guest ? new Identity() : this.identity;
    if (own !== this.identity) await own.start();
    await own.signIn("signIn", { name, password, mustBeStaff: true }, isShared);
    location.reload();
  }

  async signOut(): Promise<void> {
    const { identity, token } = this;
    try {
      const { hasPassword, isVouchedFor } = await this.describe();
      if (!hasPassword && !isVouchedFor && !(await confirm(NO_PASSWORD, "Sign out anyway"))) return;
      await (this.isOwn ? identity.signOut() : identity.ask("signOut", { token }));
      location.reload();
    } catch (error) {
      showTrouble(`You are still signed in. ${(error as Error).message}`);
    }
  }

  private describe(): Promise<Me> {
    return this.identity.ask("describe", { token: this.token, isPassing: !this.isOwn || this.identity.isPassing });
  }
}
