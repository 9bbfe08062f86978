import { saveExport } from "../account/files";
import { element } from "../hud/element";
import type { Found, Order, Person, Records } from "./api";
import type { AdminClient } from "./client";
import type { LiveMap } from "./live-map";
import { button, confirm, fill, showLink, when } from "./widgets";

/** What staff know of the player whom they have chosen, and what they can do to them. */
export class PlayerCard {
  private id: number | undefined;
  private sanctions: Records["sanctions"] = [];

  constructor(
    private readonly client: AdminClient,
    private readonly map: LiveMap,
    private readonly onClose: () => void,
  ) {
    const rename = element<HTMLFormElement>("rename");
    element("terms").onsubmit = (event) => event.preventDefault();
    element("chosen-close").onclick = () => this.close();
    rename.onsubmit = async (event): Promise<void> => {
      event.preventDefault();
      if (await client.act({ action: "rename", who: this.id, name: new FormData(rename).get("name") })) rename.reset();
    };
  }

  async choose(id: number): Promise<void> {
    // The buttons of the player before must not stay under the hand while this one is fetched.
    element("chosen").inert = true;
    [this.id, this.map.chosen, element("recovery").hidden] = [id, id, true];
    for (const form of ["terms", "rename"]) element<HTMLFormElement>(form).reset();
    await this.refresh();
    element("chosen").scrollIntoView({ block: "nearest" });
  }

  async refresh(records?: Records): Promise<void> {
    const { id } = this;
    this.sanctions = records?.sanctions ?? this.sanctions;
    if (id === undefined) return;
    const [person] = (await this.client.ask<Found>(`roster?id=${id}`)).players;
    if (id !== this.id) return;
    if (!person) return this.close();
    const covers = (kind: string): boolean =>
      this.sanctions.some((it) => it.kind === kind && (it.id === id || it.also.some((other) => other.id === id)));
    const [isMuted, isBanned] = [covers("mute"), covers("ban")];
    Object.assign(element("chosen"), { hidden: false, inert: false });
    element("chosen-name").textContent = person.name;
    element("chosen-about").textContent = describe(person);
    element("terms").hidden = id === this.client.live?.me.id;
    const state = [{ ...person, map: person.map !== null, seen: 0 }, isMuted, isBanned, this.client.live?.me];
    fill("actions", [state], () => this.buttons(person, isMuted, isBanned));
  }

  private close(): void {
    [this.id, this.map.chosen, element("chosen").hidden] = [undefined, undefined, true];
    this.onClose();
  }

  private buttons(person: Person, isMuted: boolean, isBanned: boolean): Node {
    const { client, map } = this;
    const [{ id: who, name, role, isInvited }, me, all] = [person, client.live?.me.id, new DocumentFragment()];
    const field = (id: string): HTMLInputElement => element(id);
    const order = (
      label: string,
      action: string,
      details: () => object = () => ({}),
      className?: string,
    ): HTMLElement => button(label, () => client.act({ action, who, ...details() } as Order), className);
    const reason = (): object => ({ reason: field("reason").value });
    const terms = (): object => ({ ...reason(), minutes: Number(field("minutes").value) || undefined });
    const isOther = who !== me;
    if (isOther) all.append(order("Mute", "mute", terms));
    if (isMuted) all.append(order("Unmute", "unmute"));
    if (isOther && person.map !== null) all.append(order("Kick", "kick", reason));
    if (isOther)
      all.append(order("Ban", "ban", () => ({ ...terms(), byAddress: field("by-address").checked }), "grave"));
    if (isBanned) all.append(order("Unban", "unban"));
    if (person.map !== null)
      all.append(
        button("Teleport…", () => map.askForPlace(name, (to) => client.act({ action: "teleport", who, ...to }))),
      );
    if (isOther && person.map !== null)
      all.append(
        order("Bring to me", "send", () => ({ to: me })),
        order("Go to them", "send", () => ({ who: me, to: who })),
      );
    if (isOther && !person.isVouchedFor)
      all.append(
        button("Recovery code", () => this.recover(who)),
        isInvited ? order("Withdraw invitation", "withdraw") : order("Invite", "admit"),
      );
    if (!client.isOwner) return all;
    const appoint = (): object => ({ role: role === "player" ? "moderator" : "player" });
    if (isOther) all.append(order(role === "player" ? "Make moderator" : "Remove from staff", "appoint", appoint));
    all.append(button("Export", () => this.export(person)));
    if (role === "player") all.append(button("Delete…", () => this.delete(person), "grave"));
    return all;
  }

  private async recover(who: number): Promise<void> {
    const link = (await this.client.act({ action: "recover", who }))?.link;
    if (!link || who !== this.id) return;
    element("recovery").hidden = false;
    element("recovery-code").textContent = link.split("=")[1];
    showLink("recovery-link", new URL(link, this.client.playersUrl));
  }

  private export({ id, name }: Person): Promise<unknown> {
    return this.client.run(async () => {
      saveExport(await this.client.ask("export", { who: id }));
      return { answer: `The data of ${name} has been downloaded.` };
    });
  }

  private async delete({ id, name }: Person): Promise<void> {
    const question = `Delete ${name}, with all their progress, scores and reports? It cannot be undone.`;
    if (await confirm(question, "Delete for good")) await this.client.run(() => this.client.ask("delete", { who: id }));
  }
}

function describe({ role, map, seen, hasPassword, isVouchedFor, isInvited, invitation }: Person): string {
  const signIn = isVouchedFor ? "signs in on your site" : hasPassword ? "has a password" : "a guest, with no password";
  const parts = [role === "player" ? "" : role, map === null ? `last joined ${when(seen)}` : "here now", signIn];
  if (isInvited && !isVouchedFor) parts.push(invitation ? `invited by “${invitation}”` : "invited");
  return parts.filter(Boolean).join(" · ");
}
