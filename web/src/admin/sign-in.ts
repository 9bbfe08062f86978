import { onSubmit } from "../account/form";
import { Identity, type Me } from "../account/identity";
import { borrowToken } from "../account/staff-tab";
import { element } from "../hud/element";
import { confirm } from "./widgets";

/** Resolves to the token of whoever of the staff is signed in now, or shows the form and resolves to undefined. */
export async function findStaff(): Promise<string | undefined> {
  const identity = Identity.ofThisTab();
  const isOwn = (await identity.start()).role !== "player";
  const token = isOwn ? identity.token : await borrowToken(() => location.reload());
  const describe = (): Promise<Me> => identity.ask("describe", { token, isPassing: !isOwn || identity.isPassing });
  if (!token || (!isOwn && (await describe()).role === "player")) return showForm(identity);

  element("sign-out").hidden = false;
  element("sign-out").onclick = async (): Promise<void> => {
    try {
      const { hasPassword, isVouchedFor } = await describe();
      const warning =
        "You have no password, so you will need a recovery code to come back. Add one in the game's ☰ menu.";
      if (!hasPassword && !isVouchedFor && !(await confirm(warning, "Sign out anyway"))) return;
      await (isOwn ? identity.signOut() : identity.ask("signOut", { token }));
      location.reload();
    } catch (error) {
      element("trouble").textContent = `You are still signed in. ${(error as Error).message}`;
    }
  };
  return token;
}

function showForm(identity: Identity): undefined {
  element("locked").hidden = false;
  element<HTMLInputElement>("is-shared").checked = identity.isShared;
  onSubmit(element("locked"), element("locked-note"), async ({ name, password, isShared }) => {
    // A guest of this tab keeps their own place in it.
    const own = identity.guest ? new Identity() : identity;
    if (own !== identity) await own.start();
    await own.signIn("signIn", { name, password, mustBeStaff: true }, Boolean(isShared));
    location.reload();
    return "";
  });
}
