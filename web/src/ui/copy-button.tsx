import { useSignal } from "@preact/signals";
import type { JSX, RefObject } from "preact";
import { t } from "../words/words";

interface Props {
  id?: string;
  field: RefObject<HTMLInputElement | null>;
  onDone?: () => void;
}

/** Copies a field's text, and then says so. A new `key` makes it offer to copy again. */
export function CopyButton({ id, field, onDone }: Props): JSX.Element {
  const isCopied = useSignal(false);
  const copy = async (): Promise<void> => {
    if (field.current) isCopied.value = await copyText(field.current);
    onDone?.();
  };
  return (
    <button id={id} type="button" onClick={copy}>
      {t(isCopied.value ? "Copied" : "Copy")}
    </button>
  );
}

async function copyText(field: HTMLInputElement): Promise<boolean> {
  field.select();
  // A page that is served over plain http, as on a LAN, has no clipboard API.
  if (!navigator.clipboard) return document.execCommand("copy");
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    return false;
  }
}
