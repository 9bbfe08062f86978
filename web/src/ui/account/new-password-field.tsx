import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { t } from "../../words/words";
import { useEvent } from "../events";

interface Props {
  id: string;
  placeholder: string;
  required?: boolean;
}

/** A field for a new password, with a button that shows what has been typed. */
export function NewPasswordField({ id, placeholder, required }: Props): JSX.Element {
  const isShown = useSignal(false);
  const field = useRef<HTMLInputElement>(null);
  // A password manager saves only what is in a field of the type for passwords.
  const conceal = ({ target }: Event): void => {
    if (target === field.current?.form) isShown.value = false;
  };
  useEvent(document, "submit", conceal);
  useEvent(document, "reset", conceal);
  const toggle = (): void => {
    isShown.value = !isShown.value;
  };
  return (
    <span class="secret">
      <input
        ref={field}
        id={id}
        name="password"
        type={(isShown.value ? "text" : "password") as "password"}
        aria-label={t("New password")}
        placeholder={placeholder}
        minLength={8}
        maxLength={256}
        autocomplete="new-password"
        required={required}
      />
      <button type="button" onClick={toggle}>
        {t(isShown.value ? "Hide" : "Show")}
      </button>
    </span>
  );
}
