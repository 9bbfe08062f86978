/** Staff whom only a tab remembers lend their token to an admin page in another tab, for as long as theirs is open. */
import { SCOPE } from "../../storage";

const ANSWER_MS = 400;

type Message = { type: "ask" | "came" } | { type: "lend" | "gone"; token: string };

const channel = new BroadcastChannel(`holm ${SCOPE} staff`);

function listen(hear: (message: Message) => void): void {
  channel.addEventListener("message", ({ data }) => hear(data));
}

function tell(message: Message): void {
  channel.postMessage(message);
}

/**
 * Lends the token that `staffToken` returns, which is this tab's while it belongs to staff. Returns a function to call when the
 * tab may have become staff.
 */
export function lendToken(staffToken: () => string | undefined): () => void {
  const offer = (type: "lend" | "gone"): void => {
    const token = staffToken();
    if (token) tell({ type, token });
  };
  listen(({ type }) => type === "ask" && offer("lend"));
  addEventListener("pagehide", () => offer("gone"));
  return () => staffToken() && tell({ type: "came" });
}

/** `onChange` is called when the lending tab goes away or, if there was none, when one appears. */
export async function borrowToken(onChange: () => void): Promise<string | undefined> {
  const borrowed = await new Promise<string | undefined>((resolve) => {
    listen((message) => message.type === "lend" && resolve(message.token));
    tell({ type: "ask" });
    setTimeout(resolve, ANSWER_MS);
  });
  listen((message) => {
    if (borrowed ? message.type === "gone" && message.token === borrowed : ["came", "lend"].includes(message.type))
      onChange();
  });
  return borrowed;
}
