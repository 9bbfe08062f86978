import { signal } from "@preact/signals";
import type { FromPage, ToPage } from "../generated/editor";

const RETRY_MS = 700;

export const SECRET = location.hash.slice(1);

type WithoutNumber<T> = T extends { number: number } ? Omit<T, "number"> : never;
export type Request = WithoutNumber<FromPage>;

/** The socket to the server. A request is sent again after each lost connection, until it is answered. */
export class Connection {
  /** It is new at each load of the page, so that a copied tab is another editor. */
  readonly id = crypto.getRandomValues(new Uint32Array(2)).reduce((text, part) => text + part.toString(36), "");
  readonly isOpen = signal(false);
  readonly refusal = signal<string | undefined>(undefined);
  readonly unanswered = signal(0);
  private readonly listeners: ((message: ToPage) => void)[] = [];
  private readonly waiting = new Map<number, { message: FromPage; answer: (error: string | null) => void }>();
  private socket: WebSocket | undefined;
  private count = 0;

  constructor() {
    this.open();
    addEventListener("beforeunload", (event) => this.waiting.size > 0 && event.preventDefault());
  }

  listen(listener: (message: ToPage) => void): void {
    this.listeners.push(listener);
  }

  /** `answer` is called with an error or with null, after the changes have been heard of. */
  request(request: Request, answer: (error: string | null) => void): void {
    const message = { ...request, number: ++this.count };
    this.waiting.set(this.count, { message, answer });
    this.unanswered.value = this.waiting.size;
    this.send(message);
  }

  /** It is dropped if there is no connection. */
  send(message: FromPage): void {
    if (this.isOpen.peek()) this.socket?.send(JSON.stringify(message));
  }

  private open(): void {
    const socket = new WebSocket(new URL("edit/socket", location.href.split("#")[0]).href.replace(/^http/, "ws"));
    this.socket = socket;
    socket.onopen = () => socket.send(JSON.stringify({ type: "hello", secret: SECRET, editor: this.id }));
    socket.onmessage = ({ data }) => this.receive(JSON.parse(data));
    socket.onclose = () => {
      this.isOpen.value = false;
      if (!this.refusal.value) setTimeout(() => this.open(), RETRY_MS);
    };
  }

  private receive(message: ToPage): void {
    if (message.type === "refused") this.refusal.value = message.why;
    if (message.type === "welcome") {
      this.isOpen.value = true;
      for (const [number, waiting] of this.waiting) if (number > message.done) this.send(waiting.message);
    }
    for (const listener of this.listeners) listener(message);
    for (const [number, { answer }] of message.type === "done" ? this.waiting : []) {
      if (message.type !== "done" || number > message.number) break;
      this.waiting.delete(number);
      this.unanswered.value = this.waiting.size;
      answer(number === message.number ? message.error : null);
    }
  }
}
