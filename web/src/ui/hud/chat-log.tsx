import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { ChatKind } from "../../generated/core";
import type { ChatLine } from "../../session";
import { t } from "../../words/words";
import { useEvent } from "../events";
import type { Chat } from "./chat";

const TAGS: Partial<Record<ChatKind, string>> = {
  nearby: "nearby",
  map: "map",
  party: "party",
  team: "team",
  private: "from",
  sent: "to",
  announcement: "announcement",
};

/** The lines that have been said, in whatever map. */
export function ChatLog({ chat }: { chat: Chat }): JSX.Element {
  const log = useRef<HTMLDivElement>(null);
  const isScrollDue = useRef(false);
  const [lines, isOpen] = [chat.lines.value, chat.isOpen.value];
  // Scrolling forces a layout, which a burst of lines should pay for only once.
  const scrollSoon = (): void => {
    if (isScrollDue.current) return;
    isScrollDue.current = true;
    requestAnimationFrame(() => {
      isScrollDue.current = false;
      if (log.current && !log.current.matches(".open :hover")) log.current.scrollTop = log.current.scrollHeight;
    });
  };
  useEvent(window, "resize", scrollSoon);
  useLayoutEffect(scrollSoon, [lines, isOpen]);
  return (
    <div ref={log} id="chat-log" role="log" aria-label={t("Chat")}>
      {lines.map(({ key, line }) => (
        <LogLine key={key} line={line} chat={chat} />
      ))}
    </div>
  );
}

/** A line never changes, so it is built once and not again for each line that follows it. */
function LogLine({ line, chat }: { line: ChatLine; chat: Chat }): JSX.Element {
  return useMemo(
    () => (
      <p class={line.kind}>
        <LineText line={line} onName={() => chat.writeTo(line)} />
      </p>
    ),
    [line, chat],
  );
}

/** The name and the text each have their own `bdi`, so that neither can reorder the line. */
function LineText({ line, onName }: { line: ChatLine; onName: () => void }): JSX.Element {
  const { kind, text, isStaff } = line;
  if (kind === "notice") return <>{t(text)}</>;
  const name = (
    // biome-ignore lint/a11y: a keyboard has /w and the list of players, and would not want a stop at every line
    <bdi class="name" onClick={onName}>
      {line.name}
    </bdi>
  );
  if (kind === "joined" || kind === "left")
    return (
      <>
        {name}
        {` ${t(kind)}`}
      </>
    );
  const tag = TAGS[kind];
  return (
    <>
      {tag && <small>{`${t(tag)} `}</small>}
      {isStaff && <b class="badge">{t("staff")}</b>}
      {name}
      {kind === "emote" ? " " : ": "}
      <bdi>{text}</bdi>
    </>
  );
}
