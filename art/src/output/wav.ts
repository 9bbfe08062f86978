import { SAMPLE_RATE, type Sound } from "../sound/synth.ts";

const HEADER_BYTES = 44;
const PEAK = 32767 * 10 ** (-3 / 20);

/** Mono 16-bit PCM, scaled to peak at -3 dB. */
export function encodeWav(sound: Sound): Buffer {
  const bytes = Buffer.alloc(HEADER_BYTES + sound.length * 2);
  bytes.write("RIFF");
  bytes.writeUInt32LE(bytes.length - 8, 4);
  bytes.write("WAVEfmt ", 8);
  bytes.writeUInt32LE(16, 16); // The format chunk's length
  bytes.writeUInt16LE(1, 20); // PCM
  bytes.writeUInt16LE(1, 22); // Channels
  bytes.writeUInt32LE(SAMPLE_RATE, 24);
  bytes.writeUInt32LE(SAMPLE_RATE * 2, 28); // Bytes per second
  bytes.writeUInt16LE(2, 32); // Bytes per sample
  bytes.writeUInt16LE(16, 34); // Bits per sample
  bytes.write("data", 36);
  bytes.writeUInt32LE(sound.length * 2, 40);

  const gain = PEAK / Math.max(...sound.map(Math.abs));
  for (const [index, sample] of sound.entries())
    bytes.writeInt16LE(Math.round(sample * gain), HEADER_BYTES + index * 2);
  return bytes;
}
