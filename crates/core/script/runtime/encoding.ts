/** Text as bytes and as Base64, and seeded random ids. */
import { assertNoSecret } from "./checks";
import { pure } from "./pure";

const MOST_RANDOM_BYTES = 65_536;

interface Base64 {
  toBase64(): string;
  toHex(): string;
}

export class TextEncoder {
  readonly encoding = "utf-8";

  encode(text = ""): Uint8Array {
    return pure.encode(assertNoSecret(String(text)).toWellFormed());
  }

  encodeInto(text: string, target: Uint8Array): { read: number; written: number } {
    const bytes = this.encode(text);
    let written = Math.min(bytes.length, target.length);
    // A character is never cut in two.
    while (written < bytes.length && (bytes[written] & 0xc0) === 0x80) written--;
    target.set(bytes.subarray(0, written));
    return { read: pure.decode(bytes.subarray(0, written), "utf-8", false, true).length, written };
  }
}

export class TextDecoder {
  readonly encoding: string;
  readonly fatal: boolean;
  readonly ignoreBOM: boolean;

  constructor(label = "utf-8", { fatal = false, ignoreBOM = false } = {}) {
    const name = pure.encodingOf(String(label).toWellFormed());
    if (!name) throw new RangeError(`there is no encoding \`${label}\``);
    this.encoding = name.toLowerCase();
    this.fatal = Boolean(fatal);
    this.ignoreBOM = Boolean(ignoreBOM);
  }

  decode(input: ArrayBuffer | ArrayBufferView = new ArrayBuffer(0), options?: { stream?: boolean }): string {
    if (options?.stream) throw new TypeError("`stream` is not supported: join the bytes, and decode them at once");
    return pure.decode(bytesOf(input), this.encoding, this.fatal, this.ignoreBOM);
  }
}

export function btoa(text: string): string {
  const codes = Array.from(assertNoSecret(String(text)), (letter) => letter.codePointAt(0) as number);
  if (codes.some((code) => code > 255)) throw new RangeError("`btoa` takes only characters up to U+00FF");
  return (Uint8Array.from(codes) as unknown as Base64).toBase64();
}

export function atob(text: string): string {
  const bytes = (Uint8Array as unknown as { fromBase64(text: string): Uint8Array }).fromBase64(String(text));
  return Array.from(bytes, (code) => String.fromCharCode(code)).join("");
}

export const crypto = {
  getRandomValues<View extends ArrayBufferView>(view: View): View {
    const bytes = bytesOf(view);
    if (bytes.length > MOST_RANDOM_BYTES) throw new RangeError(`at most ${MOST_RANDOM_BYTES} bytes can be filled`);
    for (let at = 0; at < bytes.length; at++) bytes[at] = Math.random() * 256;
    return view;
  },

  randomUUID(): string {
    const bytes = crypto.getRandomValues(new Uint8Array(16));
    bytes[6] = (bytes[6] & 0x0f) | 0x40;
    bytes[8] = (bytes[8] & 0x3f) | 0x80;
    return (bytes as unknown as Base64).toHex().replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  },
};

function bytesOf(input: ArrayBuffer | ArrayBufferView): Uint8Array {
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (input instanceof ArrayBuffer) return new Uint8Array(input);
  throw new TypeError("the bytes must be an ArrayBuffer or a typed array");
}
