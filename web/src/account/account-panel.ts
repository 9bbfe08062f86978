import { element } from "../hud/element";
import { Popover } from "../hud/popover";
import { t } from "../words/words";
import { saveExport } from "./files";
import { offerToShow, onSubmit } from "./form";
import type { Identity, Me } from "./identity";
import { lendToken } from "./staff-tab";
import { Slot } from "./storage";

/** The player whom this tab has last offered a password. */
const OFFERED = new Slot("sessionStorage", "password offered to");
const OFFER_MS = 15_000;
const VIEWS = ["account-main", "rename", "sign-out-confirm", "delete"] as const;

/** The player's own name, password and data, and signing out. */
export class AccountPanel {
  private readonly note = element("account-note");
  private readonly popover = new Popover("account", () => this.open());
  private readonly announceStaff = lendToken(() => this.staffToken);

  constructor(private readonly identity: Identity) {
    const { note } = this;
    offerToShow(element("password-new"));
    element("change-look").onclick = () => location.reload();
    element("rename-open").onclick = () => this.showView("rename");
    element("delete-open").onclick = () => this.showView("delete");
    element("export").onclick = () => identity.ask<{ name: string }>("export").then(saveExport, this.complain);
    element("sign-out").onclick = () => this.askToSignOut().catch(this.complain);
    element("password-offer-yes").onclick = () => this.popover.setOpen(true);
    element("password-offer-no").onclick = closeOffer;
    // A phone puts a tab that is behind another to sleep, and it could then not lend its token.
    if (!matchMedia("(pointer: coarse)").matches) element<HTMLAnchorElement>("admin-link").target = "_blank";
    for (const view of VIEWS.slice(1)) element(view).onreset = () => this.showView("account-main");
    onSubmit(element("password"), note, async ({ password, current }) => {
      const me = await identity.change("setPassword", { password, current });
      this.show(me);
      return me.isSaved
        ? "Your password is set."
        : "Your password is set, but the server has not been able to save it yet.";
    });
    onSubmit(element("rename"), note, async ({ name }) => {
      this.show(await identity.change("rename", { name }));
      return "";
    });
    onSubmit(element("sign-out-confirm"), note, () => identity.signOut().then(goToJoinScreen));
    onSubmit(element("delete"), note, async ({ password }) => {
      await identity.ask("delete", { password });
      return identity.forget().then(goToJoinScreen);
    });
  }

  /** The start of a link for other players. */
  get playersUrl(): string {
    return this.identity.me?.playersUrl ?? location.href;
  }

  /** Resolves to undefined if the server has not answered. */
  async refresh(): Promise<Me | undefined> {
    const me = await this.identity.change("describe").catch(this.complain);
    if (me) this.show(me);
    this.announceStaff();
    return me ?? undefined;
  }

  /** For a guest who has something to lose. It is offered once in a tab, and the menu's button stays marked. */
  async offerPassword(): Promise<void> {
    const isWanted = (me: Me | undefined): boolean => me !== undefined && !me.hasPassword && !me.isVouchedFor;
    const button = element("account-button");
    if (document.body.dataset.mode !== "serve" || button.matches(".wanting") || !isWanted(this.identity.me)) return;
    const me = await this.refresh();
    if (!me || !isWanted(me)) return;
    button.classList.add("wanting");
    if (OFFERED.get() === me.name) return;
    OFFERED.set(me.name);
    element("password-offer").hidden = false;
    setTimeout(closeOffer, OFFER_MS);
  }

  private get staffToken(): string | undefined {
    const { me, isPassing, token } = this.identity;
    return isPassing && me && me.role !== "player" ? token : undefined;
  }

  private open(): void {
    closeOffer();
    this.showView("account-main");
    if (this.identity.me) this.show(this.identity.me);
    void this.refresh();
  }

  private async askToSignOut(): Promise<void> {
    const { hasPassword, isVouchedFor, hasProgress } = await this.identity.change("describe");
    if (hasProgress && !hasPassword && !isVouchedFor) this.showView("sign-out-confirm");
    else await this.identity.signOut().then(goToJoinScreen);
  }

  private readonly complain = (error: Error): void => {
    this.note.textContent = t(error.message);
    this.note.classList.add("wrong");
  };

  private showView(view: (typeof VIEWS)[number]): void {
    for (const other of VIEWS) element(other).hidden = other !== view;
    this.note.textContent = "";
    if (view !== "account-main") element(view).querySelector<HTMLElement>("input:not([hidden])")?.focus();
  }

  private show({ name, role, hasPassword, isVouchedFor }: Me): void {
    const place = this.identity.isPassing ? "this tab" : "this browser";
    const guest = `You are a guest, and only ${place} knows you. Add a password to play on other devices too.`;
    const about = hasPassword ? "Your name and password sign you in on any device." : guest;
    element("account-name").textContent = name;
    element("account-about").textContent = t(isVouchedFor ? "You are signed in through the host's own site." : about);
    element<HTMLInputElement>("password-name").defaultValue = name;
    element("password").hidden = element("rename-open").hidden = isVouchedFor;
    element("password-current").hidden = element("delete-password").hidden = !hasPassword;
    element("password-submit").textContent = t(hasPassword ? "Change" : "Add");
    element("change-look").hidden =
      this.identity.guest !== undefined || JSON.parse(document.body.dataset.avatars ?? "[]").length < 2;
    element("admin-link").hidden = role === "player";
    element("delete-open").hidden = role !== "player";
    if (hasPassword) element("account-button").classList.remove("wanting");
  }
}

function closeOffer(): void {
  element("password-offer").hidden = true;
}

/** A `?name` would make a new guest at once. */
function goToJoinScreen(): string {
  const url = new URL(location.href);
  url.searchParams.delete("name");
  history.replaceState(null, "", url);
  location.reload();
  return "";
}
