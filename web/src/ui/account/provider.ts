/** Signing in through the host's OpenID Connect provider, which takes the page away and sends it back. */
import { Slot } from "../../storage";
import type { Identity } from "./identity";

/** What the provider is called, or empty if there is none. */
export const PROVIDER = document.body.dataset.provider ?? "";

const HOME = location.origin + location.pathname;
const PENDING = new Slot("sessionStorage", "signing in");

interface Pending {
  state: string;
  verifier: string;
  /** The address that the page had, with any invitation or party. */
  from: string;
  isShared: boolean;
  /** The token of the guest who is being linked. */
  guest?: string;
}

export interface ProviderAnswer extends Pending {
  code: string | null;
}

export async function goToProvider(identity: Identity, isShared: boolean, isLinking: boolean): Promise<void> {
  const { url, ...secrets } = await identity.ask<{ url: string; state: string; verifier: string }>("beginProvider", {
    home: HOME,
    isShared,
  });
  const from = new URL(location.href);
  from.searchParams.delete("name");
  const pending: Pending = { ...secrets, from: from.href, isShared, guest: isLinking ? identity.token : undefined };
  PENDING.set(JSON.stringify(pending));
  location.assign(url);
}

/** If the provider has just sent this tab back, this puts back the address that it had. Call it before reading the address. */
export function takeProviderAnswer(): ProviderAnswer | undefined {
  const query = new URLSearchParams(location.search);
  const pending: Pending | null = JSON.parse(PENDING.take() ?? "null");
  if (!pending || query.get("state") !== pending.state) return undefined;
  history.replaceState(null, "", pending.from);
  return { ...pending, code: query.get("code") };
}

/** Returns the token that is now signed in, and anything that its player should be told. */
export async function finishAtProvider(
  identity: Identity,
  { code, verifier, guest }: ProviderAnswer,
): Promise<{ token?: string; notice?: string }> {
  if (!code) return { notice: "You have not been signed in." };
  try {
    return await identity.vouch({ home: HOME, code, verifier, guest });
  } catch (error) {
    return { notice: (error as Error).message };
  }
}
