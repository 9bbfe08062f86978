import { useSignal } from "@preact/signals";
import type { ComponentProps, JSX, TargetedSubmitEvent } from "preact";

export type Fields = Record<string, string>;

interface Props extends Omit<ComponentProps<"form">, "onSubmit" | "onError"> {
  submit: (fields: Fields) => Promise<unknown>;
  onError: (error: Error) => void;
}

/** A form that runs one submission at a time. It is reset after a success, and keeps its fields after a failure. */
export function AsyncForm({ submit, onError, ...attributes }: Props): JSX.Element {
  const isBusy = useSignal(false);
  const onSubmit = async (event: TargetedSubmitEvent<HTMLFormElement>): Promise<void> => {
    event.preventDefault();
    if (isBusy.value) return;
    const form = event.currentTarget;
    isBusy.value = true;
    try {
      await submit(readFields(form));
      form.reset();
    } catch (error) {
      onError(error as Error);
    }
    isBusy.value = false;
  };
  return <form {...attributes} aria-busy={isBusy.value} onSubmit={onSubmit} />;
}

export function readFields(form: HTMLFormElement): Fields {
  return Object.fromEntries(new FormData(form)) as Fields;
}
