import { element, isolated, make } from "../hud/element";
import type { Found, Invitation, Person, Records } from "./api";
import type { AdminClient } from "./client";
import { button, fill, row, showLink, when } from "./widgets";

const OWN_MACHINE = /^(localhost|127\.\d+\.\d+\.\d+|\[::1\])$/;

/** Makes and revokes invitations, and shows who has used each. */
export class Invitations {
  private invitations: Invitation[] = [];
  /** Those who have used each invitation whose list is open. */
  private readonly users = new Map<string, Person[]>();

  constructor(private readonly client: AdminClient) {
    const form = element<HTMLFormElement>("invite");
    element("admit-present").onclick = () => client.act({ action: "admitPresent" });
    form.onsubmit = async (event): Promise<void> => {
      event.preventDefault();
      const { label, uses, days } = Object.fromEntries(new FormData(form));
      const link = (await client.act({ action: "invite", label, uses: Number(uses), days: Number(days) }))?.link;
      if (!link) return;
      form.reset();
      element("new-invitation").hidden = false;
      showLink("invitation", new URL(link, client.playersUrl));
    };
  }

  show({ invitations, rules }: Records): Promise<void> {
    const { href, hostname } = this.client.playersUrl;
    const reach = OWN_MACHINE.test(hostname) ? " It works on this computer alone: start the server with --lan." : "";
    const access = rules.closed ? "Newcomers need one of these links." : "This world is open, so nobody needs one.";
    element("access").textContent = `${access} The players' address is ${href}${reach && "."}${reach}`;
    this.invitations = invitations;
    return this.render();
  }

  private async render(): Promise<void> {
    for (const key of this.users.keys()) {
      const { players } = await this.client.ask<Found>(`roster?invitation=${key}`);
      if (this.users.has(key)) this.users.set(key, players);
    }
    const rows = this.invitations.map((it) => {
      const users = this.users.get(it.key)?.map(({ id, name, isInvited }) => ({ id, name, isInvited }));
      return { ...it, users };
    });
    fill("invitations", rows, ({ key, label, usesLeft, used, ends, works, users }) => {
      const terms = works ? `For ${usesLeft} more, until ${when(ends)}` : "It no longer works";
      const toggle = (event: Event): void => {
        event.preventDefault();
        if (!this.users.delete(key)) this.users.set(key, []);
        this.render().catch(() => {});
      };
      const summary = make("summary", { onclick: toggle }, `Used by ${used}`);
      const list = make("details", { open: users !== undefined }, summary, ...(users ?? []).map((it) => this.user(it)));
      const words = [make("b", {}, isolated(label || "No label")), make("small", {}, terms), used > 0 ? list : ""];
      return row(
        words,
        ...(works ? [button("Revoke", () => this.client.act({ action: "revoke", invitation: key }))] : []),
      );
    });
  }

  private user({ id, name, isInvited }: Pick<Person, "id" | "name" | "isInvited">): Node {
    const withdraw = button("Withdraw", () => this.client.act({ action: "withdraw", who: id }));
    return make(
      "p",
      { className: "row covered" },
      isolated(name),
      isInvited ? withdraw : make("small", {}, "withdrawn"),
    );
  }
}
