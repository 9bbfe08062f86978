import type { Core } from "../core/core.js";

const PUMP_MS = 8;
const STALL_MS = 2000;

export type ChatKind = "said" | "joined" | "left" | "notice";

export interface SessionListener {
  load(name: string, map: string, levelUrl: string, sceneUrl: string): void;
  placed(yaw: number): void;
  chat(kind: ChatKind, parts: string[]): void;
  /** `reason` is the name of one of the protocol's goodbyes, or "Lost". */
  ended(reason: string, message: string): void;
}

/** Joins the core to the server. It runs on a timer and on messages, so it goes on whether or not anything is drawn. */
export class Session {
  bytesIn = 0;
  bytesOut = 0;
  private readonly socket: WebSocket;
  private readonly timer = setInterval(() => this.pump(), PUMP_MS);
  private lastHeard = 0;
  private hasEnded = false;

  constructor(
    private readonly core: Core,
    private readonly listener: SessionListener,
  ) {
    this.socket = new WebSocket(new URL("play", location.href).href.replace(/^http/, "ws"));
    this.socket.binaryType = "arraybuffer";
    this.socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => this.receive(new Uint8Array(data));
    this.socket.onclose = () =>
      this.end("Lost", this.bytesIn > 0 ? "The connection to the server was lost." : "The server cannot be reached.");
  }

  get isStalled(): boolean {
    return !this.hasEnded && performance.now() - this.lastHeard > STALL_MS;
  }

  enter(): void {
    this.core.enter(performance.now() / 1000);
    this.pump();
  }

  pump(): void {
    if (this.socket.readyState !== WebSocket.OPEN) return;
    this.core.update(performance.now() / 1000);
    for (let frame = this.core.poll_frame(); frame; frame = this.core.poll_frame()) {
      this.bytesOut += frame.length;
      this.socket.send(frame as Uint8Array<ArrayBuffer>);
    }
  }

  end(reason: string, message: string): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    clearInterval(this.timer);
    this.socket.close();
    this.listener.ended(reason, message);
  }

  private receive(frame: Uint8Array): void {
    this.bytesIn += frame.length;
    this.lastHeard = performance.now();
    try {
      this.core.receive(this.lastHeard / 1000, frame);
    } catch (error) {
      this.end("Malformed", `The server sent a ${error}.`);
      return;
    }
    for (let event = this.core.poll_event(); event; event = this.core.poll_event()) {
      const [type, ...parts] = event;
      if (type === "load") this.listener.load(parts[0], parts[1], parts[2], parts[3]);
      else if (type === "placed") this.listener.placed((Number(parts[0]) / 65536) * 2 * Math.PI);
      else if (type === "goodbye") this.end(parts[0], parts[1]);
      else this.listener.chat(type as ChatKind, parts);
    }
    // A hidden tab's timers slow to a crawl, but its messages still arrive.
    this.pump();
  }
}
