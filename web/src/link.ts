/** The two ways to the server. Datagrams are preferred, and a WebSocket is opened beside them in case they fail. */

import { isAtHome, locate } from "./nodes";

/** An open WebSocket waits this long for WebTransport, plus twice the time that it took to open. */
const GRACE_MS = 300;
/** After WebTransport has been too slow to connect, the page does not wait for it again for this long. */
const DISTRUST_MS = 60_000;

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
type Stream = WebTransportBidirectionalStream;

let distrustedUntil = 0;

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
    const stream = await transport.createBidirectionalStream();
    if (isSettled) return;
    settle(transport);
    listener.opened(overTransport(transport, stream, listener));
  };

  socket.binaryType = "arraybuffer";
  socket.onopen = () => {
    const giveUp = (): void => {
      if (!isSettled) distrustedUntil = performance.now() + DISTRUST_MS;
      useSocket();
    };
    if (isAwaited) setTimeout(giveUp, GRACE_MS + 2 * (performance.now() - began));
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

function overTransport(transport: WebTransport, stream: Stream, listener: LinkListener): Link {
  const datagrams: WebTransportDatagramDuplexStream & { createWritable?(): WritableStream } = transport.datagrams;
  const writers = [stream.writable, datagrams.createWritable?.() ?? datagrams.writable].map((it) => it.getWriter());
  let isOpen = true;
  const read = async (readable: ReadableStream<Uint8Array>, isDatagram: boolean): Promise<void> => {
    const reader = readable.getReader();
    for (let next = await reader.read(); isOpen && !next.done; next = await reader.read()) {
      listener.receive(next.value, isDatagram);
    }
  };
  const lose = (): unknown => isOpen && listener.lost();
  read(stream.readable, false).then(lose, lose);
  read(datagrams.readable, true).catch(() => {});
  return {
    hasDatagrams: true,
    send: (frame, isDatagram) => writers[Number(isDatagram)].write(frame).catch(() => {}),
    close(closeCode) {
      isOpen = false;
      transport.close({ closeCode });
    },
  };
}
