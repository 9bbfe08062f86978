/** A cleared canvas as sharp as the screen, to be drawn on in CSS pixels. */
export function freshPen(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  [canvas.width, canvas.height] = [canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `12px ${getComputedStyle(canvas).fontFamily}`;
  return pen;
}

/** Rounds up to the next of 1, 2, 5, 10, 20 and so on. */
export function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((step) => step * power >= value) ?? 10);
}
