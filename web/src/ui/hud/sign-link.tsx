import type { JSX } from "preact";
import type { SignChanges } from "../../sign-changes";
import { t } from "../../words/words";

/** It names the host as the browser will reach it, so that a lookalike in another script shows as what it is. */
export function SignLink({ signs }: { signs: SignChanges }): JSX.Element | null {
  const link = signs.link.value;
  if (!link) return null;
  return (
    <a id="sign-link" href={link} target="_blank" rel="noopener noreferrer">
      {t(`Open ${new URL(link).host} in a new tab`)}
    </a>
  );
}
