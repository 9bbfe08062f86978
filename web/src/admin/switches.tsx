import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { ActionForm } from "./action-form";
import type { Records } from "./api";
import type { AdminClient } from "./client";

type Rules = Records["rules"];
type SwitchName = "chatMuted" | "privateChatOff" | "voiceOff" | "closed";

/** The rules that hold for the whole world. */
export class Switches {
  readonly rules = signal<Rules>();
  /** Counts the changes in flight. While there are any, an older answer must not put a switch back. */
  private changing = 0;

  constructor(private readonly client: AdminClient) {}

  show(rules: Rules): void {
    if (this.changing === 0) this.rules.value = rules;
  }

  /** The change shows at once. If it is refused, the refresh that follows every order takes it back. */
  change(to: Partial<Rules>): Promise<unknown> {
    this.changing++;
    this.rules.value &&= { ...this.rules.value, ...to };
    return this.client.run(() =>
      this.client.ask<{ answer: string }>("act", { action: "switch", to }).finally(() => this.changing--),
    );
  }
}

interface Props {
  client: AdminClient;
  switches: Switches;
}

export function SwitchesCard({ client, switches }: Props): JSX.Element {
  return (
    <section id="switches-card">
      <div class="row">
        <Switch client={client} switches={switches} name="chatMuted" label="Mute everyone" />
        <Switch client={client} switches={switches} name="privateChatOff" label="Turn off private chat" />
        {switches.rules.value?.hasVoice && (
          <Switch client={client} switches={switches} name="voiceOff" label="Turn off voice" />
        )}
        <Switch client={client} switches={switches} name="closed" label="Only invited players can join" />
      </div>
      <ActionForm id="announce" class="row" send={({ text }) => client.act({ action: "announce", text })}>
        <input
          name="text"
          aria-label="Announcement"
          placeholder="Tell everyone…"
          maxLength={300}
          autocomplete="off"
          required
        />
        <button type="submit">Announce</button>
      </ActionForm>
    </section>
  );
}

function Switch({ client, switches, name, label }: Props & { name: SwitchName; label: string }): JSX.Element {
  const rules = switches.rules.value;
  const isFixed = name === "closed" && rules?.mustStayClosed === true;
  const isDisabled = isFixed || !(client.isOwner.value || name === "chatMuted" || name === "voiceOff");
  const why = isFixed ? "The server's --invite-only, or the world's access, says so" : "Only an owner can change this";
  return (
    <label title={isDisabled ? why : ""}>
      <input
        id={name}
        type="checkbox"
        checked={rules?.[name]}
        disabled={isDisabled}
        onChange={({ currentTarget }) => switches.change({ [name]: currentTarget.checked })}
      />
      {` ${label}`}
    </label>
  );
}

export function WordListCard({ client, switches, words }: Props & { words: string }): JSX.Element {
  const isOwner = client.isOwner.value;
  return (
    <section>
      <h2>Word list</h2>
      <small>
        A message or a new name with one of these is refused. Write one word or phrase on each line. A * at either end
        stands for more letters.
      </small>
      <ActionForm id="words" send={(fields) => switches.change({ words: fields.words })}>
        {/* The saved list is only the default, so that a refresh leaves alone what has been typed. */}
        <textarea
          id="words-text"
          name="words"
          aria-label="Word list"
          rows={4}
          spellcheck={false}
          readOnly={!isOwner}
          defaultValue={words}
        />
        <button id="words-save" type="submit" hidden={!isOwner}>
          Save the list
        </button>
      </ActionForm>
    </section>
  );
}
