import { element } from "../hud/element";
import type { Live, Sighting } from "./api";
import { type Backdrop, fetchBackdrop } from "./backdrop";
import { freshPen, roundUp } from "./canvas";

const HINT = "Drag to move, scroll to zoom, and click a player to choose them. +X is to the right, and +Z is down.";
const LEAST_METRES = 60;
const MOST_NAMED = 40;
const PICK_PIXELS = 14;

type OnPlace = (place: { map: string; at: [number, number] }) => unknown;

/** One instance from above, with its players. */
export class LiveMap {
  chosen: number | undefined;
  private readonly canvas = element<HTMLCanvasElement>("map");
  private instance: Live["instances"][number] | undefined;
  private sightings: Sighting[] = [];
  /** The middle of the view, and its pixels to a metre. */
  private view = { x: 0, z: 0, scale: 5 };
  private isFollowing = true;
  private backdrop: Backdrop | undefined;
  private isFetching = false;
  private onPlace: OnPlace | undefined;

  constructor(private readonly onChoose: (id: number, name: string) => void) {
    let dragged = 0;
    this.canvas.onpointerdown = (): void => {
      dragged = 0;
    };
    this.canvas.onpointermove = ({ buttons, movementX, movementY }): void => {
      dragged += buttons && Math.abs(movementX) + Math.abs(movementY);
      const { x, z, scale } = this.view;
      if (buttons && dragged > 4) this.steer(x - movementX / scale, z - movementY / scale, scale);
    };
    this.canvas.onclick = (event) => dragged <= 4 && this.press(event);
    this.canvas.onwheel = (event): void => {
      event.preventDefault();
      this.steer(
        this.view.x,
        this.view.z,
        Math.min(Math.max(this.view.scale * Math.exp(-event.deltaY / 500), 0.01), 60),
      );
    };
    element("fit").onclick = (): void => {
      this.isFollowing = true;
    };
    addEventListener("keydown", ({ code }) => code === "Escape" && this.askForPlace(""));
    this.askForPlace("");
  }

  show(instance: Live["instances"][number] | undefined, sightings: Sighting[]): void {
    this.isFollowing ||= instance?.number !== this.instance?.number;
    [this.instance, this.sightings] = [instance, sightings];
    if (this.isFollowing && sightings.length > 0) this.fit();
    this.renewBackdrop();
    this.draw();
  }

  /** The next click names a place. Without `onPlace`, clicks choose players again. */
  askForPlace(name: string, onPlace?: OnPlace): void {
    this.onPlace = onPlace;
    this.canvas.classList.toggle("aiming", Boolean(onPlace));
    element("map-hint").textContent = onPlace
      ? `Click where ${name} should go, in any map of the list. Escape calls it off.`
      : HINT;
  }

  private steer(x: number, z: number, scale: number): void {
    [this.view, this.isFollowing] = [{ x, z, scale }, false];
    this.draw();
  }

  /** It keeps still while everyone is well inside, so that a player can be clicked. */
  private fit(): void {
    const [xs, zs] = [this.sightings.map((it) => it[2]), this.sightings.map((it) => it[3])];
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...zs), Math.max(...zs)];
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const scale = Math.min(
      width / Math.max((right - left) * 1.5, LEAST_METRES),
      height / Math.max((bottom - top) * 1.5, LEAST_METRES),
    );
    const isInside = (x: number, z: number): boolean =>
      Math.abs(x - this.view.x) * this.view.scale < width * 0.45 &&
      Math.abs(z - this.view.z) * this.view.scale < height * 0.45;
    if (!isInside(left, top) || !isInside(right, bottom) || scale > this.view.scale * 1.5)
      this.view = { x: (left + right) / 2, z: (top + bottom) / 2, scale };
  }

  private renewBackdrop(): void {
    const { backdrop, view, instance, canvas } = this;
    const size = Math.max(canvas.clientWidth, canvas.clientHeight) / view.scale;
    const isGood =
      backdrop?.map === instance?.map && backdrop?.x === view.x && backdrop.z === view.z && backdrop.size === size;
    if (!instance || isGood || this.isFetching || size === 0) return;
    this.isFetching = true;
    // After a failure, the next refresh tries again.
    void fetchBackdrop({ map: instance.map, x: view.x, z: view.z, size })
      .catch(() => undefined)
      .then((fresh) => {
        [this.backdrop, this.isFetching] = [fresh, false];
        this.draw();
      });
  }

  private press({ offsetX, offsetY }: MouseEvent): void {
    const { view, canvas, onPlace, instance } = this;
    const [x, z] = [
      view.x + (offsetX - canvas.clientWidth / 2) / view.scale,
      view.z + (offsetY - canvas.clientHeight / 2) / view.scale,
    ];
    const pixels = (it: Sighting): number => Math.hypot(it[2] - x, it[3] - z) * view.scale;
    const [nearest] = this.sightings.filter((it) => pixels(it) < PICK_PIXELS).sort((a, b) => pixels(a) - pixels(b));
    if (onPlace && instance) onPlace({ map: instance.map, at: [x, z] });
    else if (nearest) this.onChoose(nearest[0], nearest[1]);
    this.askForPlace("");
  }

  private draw(): void {
    const { view, canvas, backdrop, sightings } = this;
    const [pen, { scale }] = [freshPen(canvas), view];
    const at = (x: number, z: number): [number, number] => [
      canvas.clientWidth / 2 + (x - view.x) * scale,
      canvas.clientHeight / 2 + (z - view.z) * scale,
    ];
    const write = (text: string, x: number, y: number): void => {
      Object.assign(pen, {
        strokeStyle: "#fff8ea",
        fillStyle: "#3b2f23",
        lineWidth: 3,
        textAlign: "center",
        lineJoin: "round",
      });
      pen.strokeText(text, x, y, 160);
      pen.fillText(text, x, y, 160);
    };
    const dot = (x: number, y: number, radius: number, fillStyle: string): void => {
      Object.assign(pen, { fillStyle, strokeStyle: "#fff", lineWidth: 1.5 }).beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.fill();
      pen.stroke();
    };
    if (backdrop && backdrop.map === this.instance?.map) {
      const { picture, x, z, size, areas } = backdrop;
      pen.drawImage(picture, ...at(x - size / 2, z - size / 2), size * scale, size * scale);
      for (const area of areas) dot(...at(...area.at), area.radius * scale, "rgb(255 255 255 / 25%)");
      for (const area of areas.slice(0, MOST_NAMED)) write(area.name, ...at(...area.at));
    }
    const shown = sightings.map((it) => [it, ...at(it[2], it[3])] as const);
    const inView = shown.filter(([, x, y]) => x > 0 && y > 0 && x < canvas.clientWidth && y < canvas.clientHeight);
    const isCrowd = inView.length > MOST_NAMED;
    for (const [[id, , , , yaw], x, y] of inView) {
      if (!isCrowd) dot(x + Math.sin(yaw) * 6, y + Math.cos(yaw) * 6, 2.5, "#3b2f23");
      dot(x, y, isCrowd && id !== this.chosen ? 3 : 6, id === this.chosen ? "#2f7d9b" : "#c2511f");
    }
    for (const [[id, name], x, y] of inView) if (!isCrowd || id === this.chosen) write(name, x, y - 11);
    const metres = roundUp(50 / scale);
    write(
      this.instance ? `${metres} m` : "No map is running",
      16 + (metres * scale) / 2 + (this.instance ? 0 : 30),
      canvas.clientHeight - 18,
    );
    if (this.instance) pen.fillRect(16, canvas.clientHeight - 13, metres * scale, 2);
  }
}
