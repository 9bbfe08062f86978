import { signal } from "@preact/signals";
import { Slot } from "../../storage";
import { saveExport } from "../files";
import { Popover } from "../hud/popover";
import type { Identity, Me } from "./identity";
import { Note } from "./note";
import { lendToken } from "./staff-tab";

/** The player whom this tab has last offered a password. */
const OFFERED = new Slot("sessionStorage", "password offered to");
const OFFER_MS = 15_000;

export type AccountView = "main" | "rename" | "sign-out-confirm" | "delete";

/** The state of the account menu: the player's own name, password and data, and signing out. */
export class Account {
  readonly popover = new Popover("account", () => this.open());
  readonly me = signal<Me>();
  readonly view = signal<AccountView>("main");
  readonly note = new Note();
  /** Whether the menu's button is marked, because the player has something to lose and no password. */
  readonly needsPassword = signal(false);
  readonly isOfferShown = signal(false);
  private readonly announceStaff = lendToken(() => this.staffToken);

  constructor(readonly identity: Identity) {}

  /** The start of a link for other players. */
  get playersUrl(): string {
    return this.identity.me?.playersUrl ?? location.href;
  }

  /** Resolves to undefined if the server has not answered. */
  async refresh(): Promise<Me | undefined> {
    const me = await this.identity.change("describe").catch(this.note.report);
    if (me) this.show(me);
    this.announceStaff();
    return me ?? undefined;
  }

  /** A guest is offered a password once in a tab, and the menu's button stays marked after that. */
  async offerPassword(): Promise<void> {
    if (document.body.dataset.mode !== "serve" || this.needsPassword.value || !lacksPassword(this.identity.me)) return;
    const me = await this.refresh();
    if (!me || !lacksPassword(me)) return;
    this.needsPassword.value = true;
    if (OFFERED.get() === me.name) return;
    OFFERED.set(me.name);
    this.isOfferShown.value = true;
    setTimeout(() => this.closeOffer(), OFFER_MS);
  }

  closeOffer(): void {
    this.isOfferShown.value = false;
  }

  showView(view: AccountView): void {
    this.view.value = view;
    this.note.show("");
  }

  async setPassword(password: string, current: string): Promise<void> {
    const me = await this.identity.change("setPassword", { password, current });
    this.show(me);
    this.note.show(
      me.isSaved ? "Your password is set." : "Your password is set, but the server has not been able to save it yet.",
    );
  }

  async rename(name: string): Promise<void> {
    this.show(await this.identity.change("rename", { name }));
  }

  async exportData(): Promise<void> {
    saveExport(await this.identity.ask<{ name: string }>("export"));
  }

  /** A guest who would lose their progress is asked first. */
  async askToSignOut(): Promise<void> {
    const me = await this.identity.change("describe");
    if (me.hasProgress && lacksPassword(me)) this.showView("sign-out-confirm");
    else await this.signOut();
  }

  async signOut(): Promise<void> {
    await this.identity.signOut();
    goToJoinScreen();
  }

  async delete(password: string): Promise<void> {
    await this.identity.ask("delete", { password });
    await this.identity.forget();
    goToJoinScreen();
  }

  private get staffToken(): string | undefined {
    const { me, isPassing, token } = this.identity;
    return isPassing && me && me.role !== "player" ? token : undefined;
  }

  private open(): void {
    this.closeOffer();
    this.showView("main");
    if (this.identity.me) this.show(this.identity.me);
    void this.refresh();
  }

  private show(me: Me): void {
    this.me.value = me;
    if (me.hasPassword) this.needsPassword.value = false;
  }
}

function lacksPassword(me: Me | undefined): boolean {
  return me !== undefined && !me.hasPassword && !me.isVouchedFor;
}

/** Removes `?name` from the address, since it would make a new guest at once. */
function goToJoinScreen(): void {
  const url = new URL(location.href);
  url.searchParams.delete("name");
  history.replaceState(null, "", url);
  location.reload();
}
