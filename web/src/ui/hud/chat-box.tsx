import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isForElement } from "../../controls/focus";
import { hudRoot } from "../../page";
import { t } from "../../words/words";
import { useEvent } from "../events";
import type { Chat } from "./chat";
import { ChatLog } from "./chat-log";

const MOST_CHARS = 300;
/** Safari ends a composition before it reports the Enter that ended it, and marks that key with this code. */
const COMPOSING_KEY_CODE = 229;

/** The log, and under it the box to write in, with its channel and the emotes. */
export function ChatBox({ chat }: { chat: Chat }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const isOpen = chat.isOpen.value;
  const { label } = chat.destination;
  useLayoutEffect(() => {
    if (isOpen) input.current?.focus();
    else input.current?.blur();
  }, [isOpen]);
  useEvent(window, "keydown", (event) => {
    if (event.isComposing || event.keyCode === COMPOSING_KEY_CODE || hudRoot.hidden) return;
    const isTyping = event.target === input.current;
    if (isForElement(event) && !isTyping) return;
    if (event.key === "Escape") chat.setOpen(false);
    if (event.key === "Tab" && isTyping) chat.nextChannel();
    else if (event.key === "Enter" && !event.repeat) chat.setOpen(!isTyping || !chat.submit());
    else return;
    event.preventDefault();
  });
  // Losing the focus closes the box, which a press on one of its own parts must not do.
  const keepFocus = (event: MouseEvent): void => {
    if (event.target !== input.current) event.preventDefault();
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the handler only keeps the focus where it is
    <section id="chat" class={isOpen ? "open" : undefined} onMouseDown={keepFocus}>
      <ChatLog chat={chat} />
      <div id="chat-box" hidden={!isOpen}>
        <div id="chat-emotes">
          {chat.emotes.value.map((emote) => (
            <button key={emote} type="button" onClick={() => chat.perform(emote)}>
              <bdi>{t(emote)}</bdi>
            </button>
          ))}
        </div>
        <div id="chat-line">
          <button
            id="chat-channel"
            type="button"
            title={t("Who hears you. Tab changes it")}
            onClick={() => chat.nextChannel()}
          >
            <bdi>{t(label)}</bdi>
          </button>
          <input
            ref={input}
            id="chat-input"
            aria-label={t("Chat message")}
            placeholder={t("Say something, or /help")}
            maxLength={MOST_CHARS}
            autocomplete="off"
            enterkeyhint="send"
            value={chat.text.value}
            onInput={({ currentTarget }) => chat.setText(currentTarget.value)}
            onBlur={() => chat.setOpen(false)}
          />
        </div>
      </div>
    </section>
  );
}
