import { element, isolated, make, words } from "../hud/element";
import type { AvatarInfo } from "../scene";
import { t } from "../words/words";
import type { Arrival, Choice } from "./arrival";
import { ignoreDoubleClicks, offerToShow, onSubmit } from "./form";
import type { Guest, Identity, Me } from "./identity";

const UNINVITED = "This world needs an invitation link. Ask its host for one.";
const VIEWS = ["join", "sign-in", "recover", "guests"] as const;

type View = (typeof VIEWS)[number];

/** Shows who is returning, or asks a newcomer for a name, a password or a recovery code. */
export class JoinScreen {
  private readonly name = element<HTMLInputElement>("name");
  private readonly note = element("join-note");
  private readonly shared = element<HTMLInputElement>("is-shared");
  private guests: Guest[] = [];
  private resolve: (choice: Choice) => void = () => {};

  constructor(
    private readonly identity: Identity,
    private readonly arrival: Arrival,
  ) {}

  /** For a link that names its player. The screen is shown only if there is something to tell or to ask. */
  async skip(choice: Choice): Promise<Choice> {
    const { arrival, me } = this;
    const objection = me.name || !arrival.mayJoin ? null : await arrival.objectTo(choice.name);
    if (arrival.recovery || (objection && !objection.instead)) return this.ask(objection?.why);
    if (arrival.trouble) arrival.news.push(arrival.trouble);
    await arrival.finish(choice.name);
    return choice;
  }

  async ask(complaint = this.arrival.trouble): Promise<Choice> {
    const { identity, arrival, note, shared } = this;
    ignoreDoubleClicks(element("curtain"));
    offerToShow(element("recover-password"));
    shared.checked = identity.isShared;
    element("join-news").textContent = arrival.notes.map(t).join("\n");
    element("not-you").onclick = () => this.makeWay().catch((error) => this.complain(error.message));
    onSubmit(element("join"), note, ({ avatar }) => this.join(avatar));
    onSubmit(element("sign-in"), note, async ({ name, password }) => {
      await identity.signIn("signIn", { name, password }, shared.checked);
      return this.show("join");
    });
    onSubmit(element("recover"), note, async ({ code, password }) => {
      const { notice } = await identity.signIn("recover", { code, password }, shared.checked);
      if (notice) arrival.news.push(notice);
      arrival.recovery = undefined;
      this.show("join");
      return arrival.mayJoin ? this.join(undefined) : UNINVITED;
    });
    this.guests = await identity.listGuests();
    const remark = this.show(arrival.recovery ? "recover" : "join");
    if (complaint) this.complain(complaint, remark);
    return new Promise((resolve) => {
      this.resolve = resolve;
    });
  }

  private get me(): Me {
    return this.identity.me as Me;
  }

  private async join(avatar: string | undefined): Promise<string> {
    const { arrival, identity, me } = this;
    const name = me.name || this.name.value;
    const objection = me.name ? null : await arrival.objectTo(name);
    if (objection?.instead) this.name.value = objection.instead;
    if (objection) {
      const advice = objection.instead ? `Join as ${objection.instead}, or sign in if it is yours.` : "";
      throw new Error(`${t(objection.why)} ${t(advice)}`.trim());
    }
    await identity.keep(this.shared.checked);
    await arrival.finish(name);
    (document.activeElement as HTMLElement | null)?.blur();
    for (const id of [...VIEWS, "shared"]) element(id).hidden = true;
    for (const id of ["join-news", "join-ways"]) element(id).replaceChildren();
    this.resolve({ name, avatar });
    return "";
  }

  private async makeWay(): Promise<void> {
    const { name, role, hasPassword, isVouchedFor } = this.me;
    await this.identity.makeWay();
    this.guests = await this.identity.listGuests();
    this.show("join");
    if (role !== "player" && !hasPassword && !isVouchedFor)
      this.complain(`${name} has no password, and will need a recovery code once someone else has joined here.`);
  }

  /** Returns what its note says. */
  private show(view: View): string {
    const { me, arrival } = this;
    for (const other of VIEWS) element(other).hidden = other !== view;
    element("shared").hidden = me.isVouchedFor || this.identity.guest !== undefined;
    element("returning").hidden = !me.name;
    element("welcome").textContent = t(me.isVouchedFor ? "Welcome" : "Welcome back");
    element("returning-name").textContent = me.name;
    // Enter presses a form's first button even while it is hidden, and does nothing if that one is disabled.
    element<HTMLButtonElement>("continue").disabled = element("continue").hidden = !arrival.mayJoin;
    this.name.disabled = element("newcomer").hidden = Boolean(me.name) || !arrival.mayJoin;
    const avatars: AvatarInfo[] = arrival.mayJoin ? JSON.parse(document.body.dataset.avatars ?? "[]") : [];
    const chosen = avatars.find((avatar) => avatar.id === me.avatar) ?? avatars[0];
    element("avatars").replaceChildren(...(avatars.length > 1 ? avatars.map((it) => tile(it, it === chosen)) : []));
    element("recover-who").hidden = !arrival.recovery;
    element("recover-name").textContent = arrival.recovery?.name ?? "";
    Object.assign(element("recover-code"), {
      hidden: Boolean(arrival.recovery),
      defaultValue: arrival.recovery?.code ?? "",
    });
    element("guests").replaceChildren(...this.guests.map((guest) => this.guestButton(guest)));
    this.listWays(view);
    // On a phone, a field with the focus would cover the world with a keyboard.
    if (!matchMedia("(pointer: coarse)").matches)
      element(view)
        .querySelector<HTMLElement>(":is(input:not([type=radio]), button):not(:disabled, [hidden], [hidden] *)")
        ?.focus();
    const remark = view === "join" && !arrival.mayJoin ? t(UNINVITED) : "";
    this.note.textContent = remark;
    this.note.classList.remove("wrong");
    return remark;
  }

  private listWays(view: View): void {
    const way = (label: string, to: View): HTMLElement => {
      const onclick = (): void => {
        this.arrival.recovery = undefined;
        this.show(to);
      };
      return make("button", { type: "button", className: "link", onclick }, t(label));
    };
    const ways: HTMLElement[] = [];
    if (view === "join" && !this.me.isVouchedFor)
      ways.push(way(this.me.name ? "Sign in as someone else" : "I have a password", "sign-in"));
    if (view === "sign-in" || (view === "join" && !this.me.name)) ways.push(way("I have a recovery code", "recover"));
    if (view === "join" && !this.me.name && this.guests.length > 0) ways.push(way("I was a guest here", "guests"));
    if (view !== "join") ways.push(way("Back", "join"));
    element("join-ways").replaceChildren(...ways);
  }

  private guestButton(guest: Guest): HTMLElement {
    const onclick = (): unknown =>
      this.identity.become(guest).then(
        () => this.show("join"),
        (error) => this.complain(error.message),
      );
    return make("button", { type: "button", className: "quiet", onclick }, isolated(guest.name));
  }

  private complain(...sentences: string[]): void {
    this.note.textContent = sentences.map(t).join(" ").trim();
    this.note.classList.add("wrong");
  }
}

function tile({ id, label, picture, tint }: AvatarInfo, checked: boolean): HTMLElement {
  const face = picture ? make("img", { src: picture, alt: "" }) : make("i");
  if (tint && !picture) face.style.background = `rgb(${tint.join(" ")})`;
  return make("label", {}, make("input", { type: "radio", name: "avatar", value: id, checked }), face, words(label));
}
