import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { CopyButton } from "../ui/copy-button";

/** Shows a new link, already selected, with a button that copies it. */
export function LinkField({ id, label, url }: { id: string; label: string; url: string }): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (url) field.current?.select();
  }, [url]);
  return (
    <>
      <input ref={field} id={id} aria-label={label} readOnly value={url} />
      <CopyButton key={url} field={field} />
    </>
  );
}
