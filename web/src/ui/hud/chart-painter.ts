import { CARRIER, type Figures, ID, KIND, ROW_LENGTH, X, YAW, Z } from "../../figures";
import type { ChartInfo, SceneInfo } from "../../scene";
import type { UiEventOf } from "../../ui-events";
import { t } from "../../words/words";
import type { Marker } from "./markers";

/** The minimap is this far from side to side. */
const MINIMAP_METRES = { sea: 480, land: 160 };
const COLOURS = {
  sea: "#2a76a3",
  land: "#4c463c",
  marker: "#ffc94a",
  mate: "#7fe0ff",
  ship: "#f4ecd8",
  ink: "#1e1a14",
};

/** A part of the map: its middle, and the pixels to a metre. */
interface Frame {
  x: number;
  z: number;
  scale: number;
}

/** Draws the minimap, or the chart of the whole map. Both are to scale, with -Z at the top. */
export class ChartPainter {
  private readonly pictures = new Map<ChartInfo, HTMLImageElement>();
  private canvas: HTMLCanvasElement | undefined;
  private side = 0;

  /** Draws on this canvas, and keeps it as sharp as the screen, until the returned function is called. */
  attach(canvas: HTMLCanvasElement): () => void {
    const observer = new ResizeObserver(([{ contentRect }]) => {
      this.side = contentRect.width;
      canvas.width = canvas.height = Math.round(this.side * devicePixelRatio);
      canvas.getContext("2d")?.scale(devicePixelRatio, devicePixelRatio);
    });
    observer.observe(canvas);
    this.canvas = canvas;
    return () => {
      observer.disconnect();
      this.canvas = undefined;
    };
  }

  forgetPictures(): void {
    this.pictures.clear();
  }

  draw(
    info: SceneInfo,
    isOpen: boolean,
    figures: Figures,
    markers: readonly Marker[],
    positions: UiEventOf<"partyPositions">["positions"],
  ): void {
    const { canvas, side } = this;
    const { numbers, start, end } = figures;
    const pen = canvas?.getContext("2d");
    if (!canvas || !pen || side === 0 || end === start) return;
    const own = { x: numbers[start + X], z: numbers[start + Z] };
    const frame = isOpen
      ? whole(info.charts, own, side)
      : { ...own, scale: side / MINIMAP_METRES[info.sea ? "sea" : "land"] };
    const pixel = (x: number, z: number): [number, number] => [
      side / 2 + (x - frame.x) * frame.scale,
      side / 2 + (z - frame.z) * frame.scale,
    ];
    /** A point beyond the edge of the chart is pinned to that edge. */
    const pinned = (x: number, z: number): [number, number] => {
      const [right, down] = pixel(x, z).map((it) => it - side / 2);
      const excess = Math.max(
        (isOpen ? Math.max(Math.abs(right), Math.abs(down)) : Math.hypot(right, down)) / (side / 2 - 8),
        1,
      );
      return [side / 2 + right / excess, side / 2 + down / excess];
    };

    const fontSize = side < 420 ? 9 : 12;
    if (isOpen) pen.font = `600 ${fontSize}px ${getComputedStyle(canvas).fontFamily}`;
    pen.fillStyle = info.sea ? COLOURS.sea : COLOURS.land;
    pen.fillRect(0, 0, side, side);
    Object.assign(pen, {
      textAlign: "center",
      strokeStyle: COLOURS.ink,
      lineJoin: "round",
    });
    for (const chart of info.charts) {
      const [[left, top], size] = [
        pixel(chart.at[0] - chart.size / 2, chart.at[1] - chart.size / 2),
        chart.size * frame.scale,
      ];
      if (left > side || top > side || left + size < 0 || top + size < 0) continue;
      const picture = this.pictures.get(chart) ?? Object.assign(new Image(), { src: chart.url });
      this.pictures.set(chart, picture);
      if (picture.naturalWidth > 0) pen.drawImage(picture, left, top, size, size);
      // A long name is split in two lines, since it would otherwise run into its neighbours.
      const lines = isOpen ? (/^(.{5,}) (\S+)$/.exec(t(chart.label))?.slice(1) ?? [t(chart.label)]) : [];
      for (const [at, line] of lines.entries()) write(pen, line, left + size / 2, top + size + fontSize * (at + 0.9));
    }
    if (isOpen) drawScale(pen, frame.scale, side);

    for (let row = start + ROW_LENGTH; row < end; row += ROW_LENGTH) {
      const isOtherShip = info.kinds[numbers[row + KIND]].hull && numbers[row + ID] !== numbers[start + CARRIER];
      if (isOtherShip) arrow(pen, pixel(numbers[row + X], numbers[row + Z]), numbers[row + YAW], 4.5, COLOURS.ship);
    }
    for (const { at, sign } of info.portals) if (sign) dot(pen, pixel(at[0], at[2]), sign[1]);
    for (const { at, colour = COLOURS.marker, pin } of markers)
      if (pin !== undefined) disc(pen, pixel(at[0], at[2]), colour, pin, isOpen ? fontSize - 1 : 7, side);
    for (const { at, colour = COLOURS.marker, pin } of markers)
      if (pin === undefined) dot(pen, pinned(at[0], at[2]), colour);
    for (const [id, x, z] of positions) if (id !== numbers[start + ID]) dot(pen, pinned(x, z), COLOURS.mate);
    const carrier = figures.rowOf(numbers[start + CARRIER]);
    arrow(pen, pixel(own.x, own.z), numbers[(carrier < 0 ? start : carrier) + YAW], 7.5, "white");
  }
}

function whole(charts: ChartInfo[], own: { x: number; z: number }, side: number): Frame {
  const [[left, right], [top, bottom]] = [own.x, own.z].map((place, axis) =>
    charts.reduce(
      ([least, most], { at, size }) => [Math.min(least, at[axis] - size / 2), Math.max(most, at[axis] + size / 2)],
      [place, place],
    ),
  );
  return {
    x: (left + right) / 2,
    z: (top + bottom) / 2,
    scale: (side * 0.86) / Math.max(right - left, bottom - top, 20),
  };
}

/** Draws a scale bar whose length is a round number. */
function drawScale(pen: CanvasRenderingContext2D, scale: number, side: number): void {
  const most = side / 4 / scale;
  const power = 10 ** Math.floor(Math.log10(most));
  const metres = power * ([5, 2].find((it) => it * power <= most) ?? 1);
  pen.fillStyle = "white";
  pen.fillRect(16, side - 18, metres * scale, 3);
  write(pen, t(metres < 1000 ? `${metres} m` : `${metres / 1000} km`), 16 + (metres * scale) / 2, side - 24);
}

function write(pen: CanvasRenderingContext2D, text: string, x: number, y: number): void {
  Object.assign(pen, { fillStyle: "white", lineWidth: 2.5 });
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

function dot(pen: CanvasRenderingContext2D, [x, y]: [number, number], colour: string): void {
  pen.beginPath();
  pen.arc(x, y, 4.5, 0, 2 * Math.PI);
  paint(pen, colour);
}

function disc(
  pen: CanvasRenderingContext2D,
  [x, y]: [number, number],
  colour: string,
  text: string,
  radius: number,
  side: number,
): void {
  if (Math.min(x, y) < -radius || Math.max(x, y) > side + radius) return;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  paint(pen, colour);
  Object.assign(pen, { fillStyle: COLOURS.ink, font: `700 ${radius * 1.35}px system-ui, sans-serif` });
  pen.fillText(text, x, y + radius * 0.48, radius * 1.8);
}

function arrow(
  pen: CanvasRenderingContext2D,
  [x, y]: [number, number],
  yaw: number,
  size: number,
  colour: string,
): void {
  pen.beginPath();
  for (const [turn, reach] of [
    [0, 1.1],
    [2.5, 1],
    [Math.PI, 0.4],
    [-2.5, 1],
  ])
    pen.lineTo(x + Math.sin(yaw + turn) * size * reach, y + Math.cos(yaw + turn) * size * reach);
  pen.closePath();
  paint(pen, colour);
}

function paint(pen: CanvasRenderingContext2D, colour: string): void {
  Object.assign(pen, { fillStyle: colour, lineWidth: 2.5 });
  pen.stroke();
  pen.fill();
}
