import type { Sighting } from "./api";
import type { Backdrop } from "./backdrop";
import { freshPen, roundUp } from "./canvas";
import { type Box, Labels } from "./labels";

/** With more players than this in view, only the chosen one is named. */
const MOST_NAMED = 60;
const MOST_LABEL_PIXELS = 160;
const [INK, PAPER, PLAYER, CHOSEN] = ["#3b2f23", "#fff8ea", "#c2511f", "#2f7d9b"];

/** The middle of the view, and its pixels to a metre. */
export interface View {
  x: number;
  z: number;
  scale: number;
}

/** One drawing of an instance from above. */
export class MapPicture {
  /** Where each player's name has been written. */
  readonly names: [id: number, box: Box][] = [];
  private readonly pen: CanvasRenderingContext2D;
  private readonly labels: Labels;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly view: View,
  ) {
    this.pen = Object.assign(freshPen(canvas), { textBaseline: "middle", lineJoin: "round" });
    this.labels = new Labels(canvas.clientWidth, canvas.clientHeight);
  }

  draw(backdrop: Backdrop | undefined, sightings: Sighting[] | undefined, chosen: number | undefined): void {
    const { pen, canvas, view, labels } = this;
    if (backdrop) {
      const { picture, x, z, size, areas } = backdrop;
      pen.drawImage(picture, ...this.at(x - size / 2, z - size / 2), size * view.scale, size * view.scale);
      for (const area of areas) this.dot(...this.at(...area.at), area.radius * view.scale, "rgb(255 255 255 / 25%)");
    }
    const metres = roundUp(50 / view.scale);
    labels.reserve({ left: 0, top: canvas.clientHeight - 30, right: 260, bottom: canvas.clientHeight });
    const unnamed = this.drawPlayers(sightings ?? [], chosen);
    for (const { name, at } of backdrop?.areas.slice(0, MOST_NAMED) ?? []) {
      const [x, y] = this.at(...at);
      if (this.isInView(x, y)) this.label(name, x, y + 12, 0);
    }
    const more = unnamed > 0 ? `  ·  Zoom in to see ${unnamed} more ${unnamed === 1 ? "name" : "names"}` : "";
    this.write(sightings ? `${metres} m${more}` : "No map is running", 16, canvas.clientHeight - 22, 240);
    if (sightings) pen.fillRect(16, canvas.clientHeight - 13, metres * view.scale, 2);
  }

  /** Returns how many are in view without their name. */
  private drawPlayers(sightings: Sighting[], chosen: number | undefined): number {
    const shown = sightings.map(([id, name, x, z, yaw]) => ({ id, name, yaw, at: this.at(x, z) }));
    // Players are sorted by id, so that names keep their places from one drawing to the next.
    const players = shown.filter(({ at }) => this.isInView(...at)).sort((a, b) => a.id - b.id);
    const isCrowd = players.length > MOST_NAMED;
    const named = [
      ...players.filter((it) => it.id === chosen),
      ...players.filter((it) => it.id !== chosen && !isCrowd),
    ];
    for (const { at } of named)
      this.labels.reserve({ left: at[0] - 4, top: at[1] - 6, right: at[0] + 4, bottom: at[1] + 6 });
    for (const { id, name, at } of named) {
      const box = this.labels.place(...at, this.widthOf(name));
      if (!box) continue;
      this.names.push([id, box]);
      Object.assign(this.pen, { strokeStyle: "rgb(59 47 35 / 40%)", lineWidth: 1 }).beginPath();
      this.pen.moveTo(...at);
      this.pen.lineTo(Math.min(Math.max(at[0], box.left), box.right), (box.top + box.bottom) / 2);
      this.pen.stroke();
    }
    for (const { id, yaw, at } of players) {
      if (!isCrowd) this.dot(at[0] + Math.sin(yaw) * 6, at[1] + Math.cos(yaw) * 6, 2.5, INK);
      this.dot(...at, isCrowd && id !== chosen ? 3 : 6, id === chosen ? CHOSEN : PLAYER);
    }
    for (const [id, { left, top, bottom }] of this.names)
      this.write(named.find((it) => it.id === id)?.name ?? "", left, (top + bottom) / 2);
    return players.length - this.names.length;
  }

  private label(text: string, x: number, y: number, mostLinesAway: number): void {
    const box = this.labels.place(x, y, this.widthOf(text), mostLinesAway);
    if (box) this.write(text, box.left, (box.top + box.bottom) / 2);
  }

  private widthOf(text: string): number {
    return Math.min(this.pen.measureText(text).width, MOST_LABEL_PIXELS);
  }

  private write(text: string, x: number, y: number, mostPixels = MOST_LABEL_PIXELS): void {
    Object.assign(this.pen, { strokeStyle: PAPER, fillStyle: INK, lineWidth: 3 });
    this.pen.strokeText(text, x, y, mostPixels);
    this.pen.fillText(text, x, y, mostPixels);
  }

  private dot(x: number, y: number, radius: number, fillStyle: string): void {
    Object.assign(this.pen, { fillStyle, strokeStyle: "#fff", lineWidth: 1.5 }).beginPath();
    this.pen.arc(x, y, radius, 0, 2 * Math.PI);
    this.pen.fill();
    this.pen.stroke();
  }

  private at(x: number, z: number): [number, number] {
    const { canvas, view } = this;
    return [canvas.clientWidth / 2 + (x - view.x) * view.scale, canvas.clientHeight / 2 + (z - view.z) * view.scale];
  }

  private isInView(x: number, y: number): boolean {
    return x > 0 && y > 0 && x < this.canvas.clientWidth && y < this.canvas.clientHeight;
  }
}
