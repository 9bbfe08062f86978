import { element, make, words } from "../hud/element";
import type { AvatarInfo } from "../scene";
import { t } from "../words/words";
import { onSubmit } from "./form";
import type { Identity, Me } from "./identity";

export interface Choice {
  name: string;
  avatar?: string;
}

const UNINVITED = "This world needs an invitation link. Ask its host for one.";

/** Asks for a name and an avatar, or for the password of a player from another device. `news` is shown meanwhile. */
export function askToJoin(identity: Identity, first: Me, news: string, hasInvitation: boolean): Promise<Choice> {
  const [join, signIn] = ["join", "sign-in"].map(element<HTMLFormElement>);
  const [name, note, toggle] = [element<HTMLInputElement>("name"), element("join-note"), element("join-toggle")];
  const avatars: AvatarInfo[] = JSON.parse(document.body.dataset.avatars ?? "[]");
  let me = first;
  const mayJoin = (): boolean => me.mayJoin || hasInvitation;

  function show(isSigningIn: boolean): string {
    [join.hidden, signIn.hidden, toggle.hidden] = [isSigningIn || !mayJoin(), !isSigningIn, me.isVouchedFor];
    toggle.textContent = t(isSigningIn ? "Back" : me.name ? "Sign in as someone else" : "I have a password");
    element("name-label").textContent = t(
      me.isVouchedFor ? "Welcome" : me.name ? "Welcome back" : "What is your name?",
    );
    Object.assign(name, { value: me.name, readOnly: me.isVouchedFor });
    const chosen = avatars.find((avatar) => avatar.id === me.avatar) ?? avatars[0];
    element("avatars").replaceChildren(...(avatars.length > 1 ? avatars.map((it) => tile(it, it === chosen)) : []));
    const field = isSigningIn ? element<HTMLInputElement>("sign-in-name") : name;
    // On a phone, that would cover the world with a keyboard.
    if (!matchMedia("(pointer: coarse)").matches) {
      field.focus();
      field.select();
    }
    return mayJoin() || isSigningIn ? "" : t(UNINVITED);
  }

  note.textContent = `${t(news)} ${show(false)}`.trim();
  toggle.onclick = (): void => {
    note.textContent = show(Boolean(signIn.hidden));
  };
  onSubmit(signIn, note, async (fields) => {
    me = await identity.signIn(fields.name, fields.password);
    return show(false);
  });
  return new Promise((resolve) => {
    join.onsubmit = (event): void => {
      event.preventDefault();
      name.blur();
      [join.hidden, toggle.hidden, note.textContent] = [true, true, ""];
      resolve({ name: name.value, avatar: new FormData(join).get("avatar")?.toString() });
    };
  });
}

function tile({ id, label, picture, tint }: AvatarInfo, checked: boolean): HTMLElement {
  const face = picture ? make("img", { src: picture, alt: "" }) : make("i");
  if (tint && !picture) face.style.background = `rgb(${tint.join(" ")})`;
  return make("label", {}, make("input", { type: "radio", name: "avatar", value: id, checked }), face, words(label));
}
