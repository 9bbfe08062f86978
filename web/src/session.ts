import type { Core } from "../core/core.js";
import type { CoreEvent } from "./generated/core";
import { connect, type Link } from "./link";
import { turnToNextNode } from "./nodes";
import type { UiEvent } from "./ui-events";

const PUMP_MS = 8;
const STALL_MS = 2000;
/** After this much silence the link counts as dead. It is measured in pumps, so that a page that was frozen does not time out. */
const GIVE_UP_PUMPS = 8000 / PUMP_MS;
const RETRY_MS = { first: 200, last: 5000 };
/** After a disconnect for any of these reasons, the session reconnects by itself. */
const PASSING = ["Lost", "Stopping", "Silent", "TooSlow", "Unavailable", "Crowded", "Busy", "Crashed", "Renamed"];
/** The WebSocket's code for leaving for good, and one of our own for a link that is being replaced. */
const CLOSE = { leaving: 1000, returning: 4000 };
const [OUT, IN] = [0, 1];

export type ChatLine = Omit<Extract<CoreEvent, { type: "chat" }>, "type">;
export type HeardVoice = Extract<CoreEvent, { type: "voice" }>;
export type Load = Omit<Extract<CoreEvent, { type: "load" }>, "type">;

export interface Greeting {
  name: string;
  avatar?: string;
  token: string;
  isPassing: boolean;
  script: string;
  map?: string;
  party?: string;
  mayUseDatagrams: boolean;
}

export interface SessionListener {
  load(load: Load): void;
  placed(yaw: number, isArrival: boolean): void;
  uiEvent(slot: string, uiEvent: UiEvent): void;
  chat(line: ChatLine): void;
  voice(heard: HeardVoice): void;
  /** The connection is gone, and another will be tried. */
  interrupted(message: string): void;
  /** `reason` is the name of a `DisconnectReason`. */
  ended(reason: string, message: string): void;
}

/** Joins the core to the server. It runs on a timer and on messages, so it goes on whether or not anything is drawn. */
export class Session {
  bytesIn = 0;
  bytesOut = 0;
  datagramsIn = 0;
  /** Added to the round trip, half each way, to try a world as a distant player would find it. */
  addedLatencyMs = 0;
  /** The frames that the added latency holds back, outgoing and incoming, with when each is due and whether it is a datagram. */
  private readonly held: [number, Uint8Array, boolean][][] = [[], []];
  private link: Link | undefined;
  /** Cancels the connection. It is set from the start of an attempt to connect until that link is gone. */
  private callOff: (() => void) | undefined;
  private readonly tab = crypto.getRandomValues(new Uint32Array(1))[0];
  private retry: number | undefined;
  private retryMs = RETRY_MS.first;
  private silentPumps = 0;
  /** Whether a map is loading, during which the server has nothing to send. */
  private isLoading = false;
  private hasArrived = false;
  private farewell = "";
  /** Why the last link ended. It stays on the screen while attempts to connect again fail. */
  private interruption = "";
  private readonly timer = setInterval(() => this.release(), PUMP_MS);
  private lastHeard = 0;
  private hasEnded = false;

  constructor(
    private readonly core: Core,
    private readonly greeting: Greeting,
    private readonly listener: SessionListener,
  ) {
    this.connect();
    // A browser closes a WebSocket cleanly by itself, but just drops a WebTransport session.
    addEventListener("pagehide", () => this.link?.hasDatagrams && this.link.close(CLOSE.leaving));
    addEventListener("online", () => this.connect());
    document.addEventListener("visibilitychange", () => this.connect());
  }

  /** Whether the server, over a live connection, waits for a map to be loaded. */
  get isAwaited(): boolean {
    return this.link !== undefined && this.isLoading;
  }

  get isStalled(): boolean {
    return !this.hasEnded && performance.now() - this.lastHeard > STALL_MS;
  }

  enter(): void {
    if (!this.isLoading) return;
    [this.isLoading, this.silentPumps] = [false, 0];
    this.core.enter(performance.now() / 1000);
    this.pump();
  }

  pump(): void {
    if (!this.link) return;
    const now = performance.now() / 1000;
    this.core.update(now);
    for (let frame = this.core.poll_frame(); frame; frame = this.core.poll_frame()) this.pass(OUT, frame, false);
    if (!this.link?.hasDatagrams) return;
    for (let next = this.core.poll_datagram(now); next; next = this.core.poll_datagram(now)) this.pass(OUT, next, true);
  }

  end(reason: string, message: string): void {
    if (this.hasEnded) return;
    this.hasEnded = !PASSING.includes(reason);
    // A node that has fallen silent may be frozen, and another can reach any map.
    if (!this.link || reason === "Stopping" || this.isStalled) turnToNextNode();
    if (this.link || !this.interruption) this.interruption = message;
    this.callOff?.();
    this.link?.close(this.hasEnded ? CLOSE.leaving : CLOSE.returning);
    [this.link, this.callOff, this.isLoading] = [undefined, undefined, false];
    for (const frames of this.held) frames.length = 0;
    if (this.hasEnded) {
      clearInterval(this.timer);
      this.listener.ended(reason, `${message} ${this.farewell}`.trim());
      return;
    }
    // The delay is random, so that clients do not all reconnect at once to a server that has just started.
    this.retry = setTimeout(() => this.connect(), this.retryMs * (0.5 + Math.random()));
    this.retryMs = Math.min(this.retryMs * 1.6, RETRY_MS.last);
    this.listener.interrupted(this.interruption);
  }

  private connect(): void {
    if (this.callOff || this.hasEnded) return;
    clearTimeout(this.retry);
    this.silentPumps = 0;
    this.callOff = connect(
      {
        opened: (link) => this.greet(link),
        receive: (frame, isDatagram) => this.pass(IN, frame, isDatagram),
        lost: () => this.lose(),
      },
      this.greeting.mayUseDatagrams,
    );
  }

  private greet(link: Link): void {
    const { name, script, token, avatar, map, party, isPassing } = this.greeting;
    // Once in the world, the player comes back to where they are, not to where their link led.
    const [toMap, toParty] = this.hasArrived ? [] : [map || undefined, party || undefined];
    this.core.greet(
      name,
      script,
      token,
      avatar || undefined,
      toMap,
      toParty,
      this.tab,
      isPassing,
      this.hasArrived,
      link.hasDatagrams,
    );
    this.link = link;
    this.pump();
  }

  /** Handles a lost link. Held frames are delivered first, since one may give the reason for the disconnect. */
  private lose(): void {
    const { callOff } = this;
    for (const [, ...frame] of this.held[IN].splice(0)) if (this.callOff === callOff) this.receive(...frame);
    if (this.callOff === callOff) this.end("Lost", "The server cannot be reached.");
  }

  private pass(way: number, frame: Uint8Array, isDatagram: boolean): void {
    if (this.addedLatencyMs === 0 && this.held[way].length === 0) this.deliver(way, frame, isDatagram);
    else this.held[way].push([performance.now() + this.addedLatencyMs / 2, frame, isDatagram]);
  }

  private release(): void {
    for (let way = OUT; way <= IN; way++) {
      const frames = this.held[way];
      while (frames.length > 0 && frames[0][0] <= performance.now()) {
        const [[, frame, isDatagram]] = frames.splice(0, 1);
        this.deliver(way, frame, isDatagram);
      }
    }
    this.pump();
    if (this.callOff && !this.isLoading && ++this.silentPumps > GIVE_UP_PUMPS) this.lose();
  }

  private deliver(way: number, frame: Uint8Array, isDatagram: boolean): void {
    if (way === OUT) {
      this.bytesOut += frame.length;
      this.link?.send(frame, isDatagram);
    } else this.receive(frame, isDatagram);
  }

  private receive(frame: Uint8Array, isDatagram: boolean): void {
    this.bytesIn += frame.length;
    this.datagramsIn += Number(isDatagram);
    this.lastHeard = performance.now();
    this.silentPumps = 0;
    try {
      if (isDatagram) this.core.receive_datagram(this.lastHeard / 1000, frame);
      else this.core.receive(this.lastHeard / 1000, frame);
    } catch (error) {
      this.end("Malformed", `The server sent a ${error}.`);
      return;
    }
    for (let event = this.core.poll_event(); event; event = this.core.poll_event()) this.tell(JSON.parse(event));
    // The core is also pumped here, since a hidden tab's timers are throttled but its messages still arrive.
    this.pump();
  }

  private tell(event: CoreEvent): void {
    switch (event.type) {
      case "load":
        this.isLoading = true;
        this.listener.load(event);
        break;
      case "placed":
        [this.hasArrived, this.retryMs] = [true, RETRY_MS.first];
        this.listener.placed(event.yaw, event.isArrival);
        break;
      case "uiEvent": {
        const uiEvent: UiEvent = JSON.parse(event.json);
        if (uiEvent.type === "farewell") this.farewell = uiEvent.text;
        else this.listener.uiEvent(event.slot, uiEvent);
        break;
      }
      case "chat":
        this.listener.chat(event);
        break;
      case "voice":
        this.listener.voice(event);
        break;
      case "disconnect":
        this.end(event.reason, event.message);
    }
  }
}
