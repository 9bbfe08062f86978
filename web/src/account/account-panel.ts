import { element } from "../hud/element";
import { Popover } from "../hud/popover";
import { t } from "../words/words";
import { onSubmit } from "./form";
import type { Identity, Me } from "./identity";

/** The player's own name, password and signing out. */
export class AccountPanel {
  private readonly note = element("account-note");

  constructor(private readonly identity: Identity) {
    new Popover("account", () => this.refresh());
    element("rename").onclick = () => location.reload();
    element("sign-out").onclick = () => identity.signOut().then(() => location.reload(), this.complain);
    onSubmit(element("password"), this.note, async ({ password, current }) => {
      const me = await identity.setPassword(password, current);
      this.show(me);
      return me.isSaved
        ? "Your password is set."
        : "Your password is set, but the server has not been able to save it yet.";
    });
  }

  /** The answer also gives staff the cookie for the admin page. */
  refresh(): void {
    this.note.textContent = "";
    this.identity.describe().then((me) => this.show(me), this.complain);
  }

  private readonly complain = (error: Error): void => {
    this.note.textContent = t(error.message);
  };

  private show({ name, role, hasPassword, isVouchedFor }: Me): void {
    const place = this.identity.isPassing ? "this tab" : "this browser";
    const guest = `You are a guest, and only ${place} knows you. Add a password to play on other devices too.`;
    element("account-name").textContent = name;
    element("account-about").textContent = t(
      isVouchedFor
        ? "You are signed in through the host's own site."
        : hasPassword
          ? "Your name and password sign you in on any device."
          : guest,
    );
    element<HTMLInputElement>("password-name").defaultValue = name;
    element("password").hidden = isVouchedFor;
    element("password-current").hidden = !hasPassword;
    element("password-submit").textContent = t(hasPassword ? "Change" : "Add");
    element("sign-out").hidden = !hasPassword && !isVouchedFor;
    element("rename").hidden = new URLSearchParams(location.search).has("name") || document.body.dataset.mode === "dev";
    element("admin-link").hidden = role === "player";
  }
}
