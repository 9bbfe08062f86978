import type { Core } from "../core/core.js";
import type { Cue } from "./cues";

const PUMP_MS = 8;
const STALL_MS = 2000;
const [OUT, IN] = [0, 1];

export type ChatKind = "said" | "joined" | "left" | "notice";

export interface Load {
  /** The player's, as others see it. */
  name: string;
  map: string;
  levelUrl: string;
  sceneUrl: string;
  isReload: boolean;
}

export interface SessionListener {
  load(load: Load): void;
  placed(yaw: number, isArrival: boolean): void;
  cue(slot: string, cue: Cue): void;
  chat(kind: ChatKind, parts: string[]): void;
  /** `reason` is the name of one of the protocol's goodbyes, or "Lost". */
  ended(reason: string, message: string): void;
}

/** Joins the core to the server. It runs on a timer and on messages, so it goes on whether or not anything is drawn. */
export class Session {
  bytesIn = 0;
  bytesOut = 0;
  /** Added to the round trip, half each way, to try a world as a distant player would find it. */
  addedLatencyMs = 0;
  /** The frames that it holds back on the way out and on the way in, with when each is due. */
  private readonly held: [number, Uint8Array][][] = [[], []];
  private readonly socket: WebSocket;
  private readonly timer = setInterval(() => this.release(), PUMP_MS);
  private lastHeard = 0;
  private hasEnded = false;

  constructor(
    private readonly core: Core,
    private readonly listener: SessionListener,
  ) {
    this.socket = new WebSocket(new URL("play", location.href).href.replace(/^http/, "ws"));
    this.socket.binaryType = "arraybuffer";
    this.socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => this.pass(IN, new Uint8Array(data));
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
      this.pass(OUT, frame);
    }
  }

  end(reason: string, message: string): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    clearInterval(this.timer);
    this.socket.close();
    this.listener.ended(reason, message);
  }

  private pass(way: number, frame: Uint8Array): void {
    if (this.addedLatencyMs === 0 && this.held[way].length === 0) this.deliver(way, frame);
    else this.held[way].push([performance.now() + this.addedLatencyMs / 2, frame]);
  }

  private release(): void {
    for (let way = OUT; way <= IN; way++) {
      const frames = this.held[way];
      while (frames.length > 0 && frames[0][0] <= performance.now()) this.deliver(way, frames.splice(0, 1)[0][1]);
    }
    this.pump();
  }

  private deliver(way: number, frame: Uint8Array): void {
    if (way === OUT) this.socket.send(frame as Uint8Array<ArrayBuffer>);
    else this.receive(frame);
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
      const [name, map, levelUrl, sceneUrl, isReload] = parts;
      if (type === "load") this.listener.load({ name, map, levelUrl, sceneUrl, isReload: isReload === "true" });
      else if (type === "placed") this.listener.placed((Number(parts[0]) / 65536) * 2 * Math.PI, parts[1] === "true");
      else if (type === "cue") this.listener.cue(parts[0], JSON.parse(parts[1]));
      else if (type === "goodbye") this.end(parts[0], parts[1]);
      else this.listener.chat(type as ChatKind, parts);
    }
    // A hidden tab's timers slow to a crawl, but its messages still arrive.
    this.pump();
  }
}
