import { SAMPLE_RATE, type Sound } from "../sound/synth.ts";

const HEADER_BYTES = 44;

/** Mono 16-bit PCM, scaled to peak at `peakDecibels`. */
export function encodeWav(sound: Sound, rate = SAMPLE_RATE, peakDecibels = -3): Buffer {
  const bytes = Buffer.alloc(HEADER_BYTES + sound.length * 2);
  bytes.write("RIFF");
  bytes.writeUInt32LE(bytes.length - 8, 4);
  bytes.write("WAVEfmt ", 8);
  bytes.writeUInt32LE(16, 16); // The format chunk's length
  bytes.writeUInt16LE(1, 20); // PCM
  bytes.writeUInt16LE(1, 22); // Channels
  bytes.writeUInt32LE(rate, 24);
  bytes.writeUInt32LE(rate * 2, 28); // Bytes per second
  bytes.writeUInt16LE(2, 32); // Bytes per sample
  bytes.writeUInt16LE(16, 34); // Bits per sample
  bytes.write("data", 36);
  bytes.writeUInt32LE(sound.length * 2, 40);

  const peak = sound.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
  const gain = (32767 * 10 ** (peakDecibels / 20)) / peak;
  for (const [index, sample] of sound.entries())
    bytes.writeInt16LE(Math.round(sample * gain), HEADER_BYTES + index * 2);
  return bytes;
}
