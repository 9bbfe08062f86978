import type { ComponentProps, JSX, TargetedSubmitEvent } from "preact";
import { type Fields, readFields } from "../ui/async-form";

interface Props extends Omit<ComponentProps<"form">, "onSubmit"> {
  /** It resolves to undefined if the server has refused the order. */
  send: (fields: Fields) => Promise<unknown>;
}

/** A form that gives an order. It keeps its fields after a refusal, so that they can be corrected. */
export function ActionForm({ send, ...attributes }: Props): JSX.Element {
  const onSubmit = async (event: TargetedSubmitEvent<HTMLFormElement>): Promise<void> => {
    event.preventDefault();
    const form = event.currentTarget;
    if (await send(readFields(form))) form.reset();
  };
  return <form {...attributes} onSubmit={onSubmit} />;
}
