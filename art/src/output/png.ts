import { crc32, deflateSync } from "node:zlib";

const SIGNATURE = Buffer.from("89504e470d0a1a0a", "hex");
const SUBTRACT_ROW_ABOVE = 2;

interface ColorType {
  code: number;
  channels: number;
}

const GREY: ColorType = { code: 0, channels: 1 };
const RGBA: ColorType = { code: 6, channels: 4 };

function chunk(type: string, data: Buffer): Buffer {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  bytes.writeUInt32BE(data.length);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

type PixelAt = (column: number, row: number) => number;

/** A square PNG. Written here because fast-png does not filter rows, which a smooth heightmap needs to be small. */
function encodePng(size: number, depth: 8 | 16, { code, channels }: ColorType, pixelAt: PixelAt): Buffer {
  const header = Buffer.alloc(13);
  header.writeUInt32BE(size, 0);
  header.writeUInt32BE(size, 4);
  header.writeUInt8(depth, 8);
  header.writeUInt8(code, 9);

  const pixelBytes = (channels * depth) / 8;
  const lines: Uint8Array[] = [];
  let above = Buffer.alloc(size * pixelBytes);
  for (let row = 0; row < size; row++) {
    const line = Buffer.alloc(above.length);
    for (let column = 0; column < size; column++)
      line.writeUIntBE(pixelAt(column, row), column * pixelBytes, pixelBytes);
    const differences = line.map((byte, index) => byte - above.readUInt8(index));
    lines.push(Uint8Array.of(SUBTRACT_ROW_ABOVE), differences);
    above = line;
  }
  const pixels = deflateSync(Buffer.concat(lines), { level: 9 });
  return Buffer.concat([SIGNATURE, chunk("IHDR", header), chunk("IDAT", pixels), chunk("IEND", Buffer.alloc(0))]);
}

export function encodeGreyPng(size: number, depth: 8 | 16, levelAt: PixelAt): Buffer {
  return encodePng(size, depth, GREY, levelAt);
}

/** Each pixel is 0xRRGGBBAA. */
export function encodeRgbaPng(size: number, pixelAt: PixelAt): Buffer {
  return encodePng(size, 8, RGBA, pixelAt);
}
