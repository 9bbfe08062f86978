/** The two ways to the server. Datagrams are preferred, and a WebSocket is kept open until they have proved themselves. */

import { PROBE } from "./generated/core";
import { isAtHome, locate } from "./nodes";

/** An open WebSocket waits this long for WebTransport, plus three times as long as it took to open. */
const GRACE_MS = 500;
const PROBE_EVERY_MS = 50;
/** After WebTransport has been too slow to connect, or has kept failing, the page does not try it again for this long. */
const DISTRUST_MS = 60_000;
/** It has kept failing when this many links in a row have each ended within that same time. */
const MOST_SHORT_LINKS = 2;

export interface Link {
  readonly hasDatagrams: boolean;
  send(frame: Uint8Array, isDatagram: boolean): void;
  close(code: number): void;
}

/** The listener gets no calls before `opened`, or after the link's `close`. */
export interface LinkListener {
  opened(link: Link): void;
  receive(frame: Uint8Array, isDatagram: boolean): void;
  lost(): void;
}

type Bytes = Uint8Array<ArrayBuffer>;

/** One way of carrying bytes over WebTransport: its stream, or its datagrams. */
interface Channel {
  reader: ReadableStreamDefaultReader<Uint8Array>;
  writer: WritableStreamDefaultWriter<Uint8Array>;
}

let distrustedUntil = 0;
let shortLinks = 0;

/** Starts connecting, and returns a function that cancels the attempt. */
export function connect(listener: LinkListener, mayUseDatagrams: boolean): () => void {
  const [socket, began] = [new WebSocket(locate("play").replace(/^http/, "ws")), performance.now()];
  let transport: WebTransport | undefined;
  let isAwaited = mayUseDatagrams && isAtHome() && "WebTransport" in window && began >= distrustedUntil;
  let isSettled = false;
  const settle = (winner?: WebSocket | WebTransport): void => {
    isSettled = true;
    if (winner !== socket) Object.assign(socket, { onopen: null, onmessage: null, onclose: null });
    // A socket that is still opening is closed once it opens, since the browser would log an earlier close as an error.
    if (winner !== socket && socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close();
    else if (winner !== socket) socket.close();
    if (winner !== transport) transport?.close();
  };
  const useSocket = (): void => {
    isAwaited = false;
    if (isSettled || socket.readyState !== WebSocket.OPEN) return;
    settle(socket);
    listener.opened(overSocket(socket, listener));
  };
  const tryDatagrams = async (): Promise<void> => {
    const offer: { url: string; hash: number[] } | null = await (await fetch("datagrams")).json();
    if (!offer || isSettled) return;
    const serverCertificateHashes = [{ algorithm: "sha-256", value: new Uint8Array(offer.hash) }];
    transport = new WebTransport(offer.url, { serverCertificateHashes });
    transport.closed.catch(() => {});
    await transport.ready;
    const channels = await openChannels(transport);
    await prove(channels, () => isSettled);
    if (isSettled) return;
    settle(transport);
    listener.opened(overTransport(transport, channels, listener));
  };

  socket.binaryType = "arraybuffer";
  socket.onopen = () => {
    const giveUp = (): void => {
      if (!isSettled) distrustedUntil = performance.now() + DISTRUST_MS;
      useSocket();
    };
    if (isAwaited) setTimeout(giveUp, GRACE_MS + 3 * (performance.now() - began));
    else useSocket();
  };
  // A message that comes before a transport is chosen selects the WebSocket, since it may give the reason for a refusal.
  socket.onmessage = (event) => {
    useSocket();
    socket.onmessage?.(event);
  };
  socket.onclose = () => {
    settle();
    listener.lost();
  };
  if (isAwaited) tryDatagrams().then(useSocket, useSocket);
  return () => isSettled || settle();
}

function overSocket(socket: WebSocket, listener: LinkListener): Link {
  socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => listener.receive(new Uint8Array(data), false);
  socket.onclose = () => listener.lost();
  return {
    hasDatagrams: false,
    send: (frame) => socket.readyState === WebSocket.OPEN && socket.send(frame as Bytes),
    close: (code) => Object.assign(socket, { onmessage: null, onclose: null }).close(code),
  };
}

/** Returns the stream, and then the datagrams. */
async function openChannels(transport: WebTransport): Promise<Channel[]> {
  const datagrams: WebTransportDatagramDuplexStream & { createWritable?(): WritableStream } = transport.datagrams;
  const stream = await transport.createBidirectionalStream();
  return [
    { reader: stream.readable.getReader(), writer: stream.writable.getWriter() },
    {
      reader: datagrams.readable.getReader(),
      writer: (datagrams.createWritable?.() ?? datagrams.writable).getWriter(),
    },
  ];
}

/** Resolves once the server has echoed a byte on the stream, and one in a datagram. A link may open, and yet carry nothing. */
async function prove([stream, datagrams]: Channel[], isCalledOff: () => boolean): Promise<void> {
  const probe = ({ writer }: Channel): void => void writer.write(Uint8Array.of(PROBE)).catch(() => {});
  const repeating = setInterval(() => (isCalledOff() ? clearInterval(repeating) : probe(datagrams)), PROBE_EVERY_MS);
  probe(stream);
  probe(datagrams);
  try {
    const echoes = await Promise.all([stream.reader.read(), datagrams.reader.read()]);
    if (!echoes.every(({ value }) => value?.length === 1 && value[0] === PROBE)) throw new Error("no echo");
  } finally {
    clearInterval(repeating);
  }
}

function overTransport(transport: WebTransport, channels: Channel[], listener: LinkListener): Link {
  const opened = performance.now();
  let isOpen = true;
  const read = async ({ reader }: Channel, isDatagram: boolean): Promise<void> => {
    for (let next = await reader.read(); isOpen && !next.done; next = await reader.read()) {
      listener.receive(next.value, isDatagram);
    }
  };
  const lose = (): unknown => isOpen && listener.lost();
  read(channels[0], false).then(lose, lose);
  read(channels[1], true).catch(() => {});
  return {
    hasDatagrams: true,
    send: (frame, isDatagram) => channels[Number(isDatagram)].writer.write(frame).catch(() => {}),
    close(closeCode) {
      isOpen = false;
      shortLinks = performance.now() - opened < DISTRUST_MS ? shortLinks + 1 : 0;
      if (shortLinks >= MOST_SHORT_LINKS) distrustedUntil = performance.now() + DISTRUST_MS;
      transport.close({ closeCode });
    },
  };
}
