import type { SignInfo } from "../scene";

const PIXELS = { perMetre: 256, least: 256, most: 1024 };
const MARGIN = 0.08;
const LINE_HEIGHT = 1.2;
/** A longer word may be broken anywhere, so that it does not make all the letters tiny. */
const LONGEST_WORD = 20;
const LEAST_FONT_PIXELS = 6;
/** With a picture, the text gets this share of the board, under it. */
const CAPTION_SHARE = 0.25;

type Content = Pick<SignInfo, "size" | "text" | "colour" | "background">;

export function paintSign(
  { size, text, colour, background }: Content,
  picture: ImageBitmap | undefined,
): HTMLCanvasElement {
  const longest = Math.max(...size);
  const scale = Math.min(Math.max(longest * PIXELS.perMetre, PIXELS.least), PIXELS.most) / longest;
  const [width, height] = size.map((side) => Math.max(Math.round(side * scale), 1));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.fillStyle = background;
  context.fillRect(0, 0, width, height);
  const top = picture ? height * (text ? 1 - CAPTION_SHARE : 1) : 0;
  if (picture) {
    const fit = Math.min(width / picture.width, top / picture.height);
    context.drawImage(
      picture,
      (width - picture.width * fit) / 2,
      (top - picture.height * fit) / 2,
      picture.width * fit,
      picture.height * fit,
    );
  }
  if (!text) return canvas;
  const margin = Math.min(width, height - top) * MARGIN * 2;
  const { lines, pixels } = layOut(context, text, width - margin, height - top - margin);
  Object.assign(context, { fillStyle: colour, textAlign: "center", textBaseline: "middle" });
  for (const [index, line] of lines.entries()) {
    // Each line takes the direction of its own first letter.
    context.fillText(
      `\u2068${line}\u2069`,
      width / 2,
      (top + height) / 2 + (index - (lines.length - 1) / 2) * pixels * LINE_HEIGHT,
    );
  }
  return canvas;
}

/** Finds the largest letters with which the text fits, and leaves the context with that font. */
function layOut(
  context: CanvasRenderingContext2D,
  text: string,
  width: number,
  height: number,
): { lines: string[]; pixels: number } {
  const paragraphs = text.split(/\r?\n/).map(wordsOf);
  for (let pixels = height / LINE_HEIGHT; ; pixels *= 0.9) {
    context.font = `600 ${pixels}px ${getComputedStyle(document.documentElement).fontFamily}`;
    const fits = (line: string): boolean => context.measureText(line.trimEnd()).width <= width;
    const lines = paragraphs.flatMap((words) => {
      const own = [""];
      for (const word of words) {
        if (own[own.length - 1] && !fits(own[own.length - 1] + word)) own.push("");
        own[own.length - 1] += word;
      }
      return own.map((line) => line.trim());
    });
    if (pixels < LEAST_FONT_PIXELS || (lines.length * pixels * LINE_HEIGHT <= height + 1 && lines.every(fits)))
      return { lines, pixels };
  }
}

/** Many scripts have no spaces between their words. Punctuation stays with the word before it. */
function wordsOf(paragraph: string): string[] {
  const words: string[] = [];
  for (const { segment, isWordLike } of new Intl.Segmenter(undefined, { granularity: "word" }).segment(paragraph)) {
    if (segment.length > LONGEST_WORD)
      words.push(...Array.from(new Intl.Segmenter().segment(segment), (letter) => letter.segment));
    else if (isWordLike || words.length === 0) words.push(segment);
    else words[words.length - 1] += segment;
  }
  return words;
}
