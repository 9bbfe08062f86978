import { element } from "../hud/element";
import type { Live, Sighting } from "./api";
import { type Backdrop, fetchBackdrop } from "./backdrop";
import type { AdminClient } from "./client";
import { MapPicture, type View } from "./map-picture";

const HINT = "Drag to move, and press a player to choose them. +X is to the right, and +Z is down.";
const LEAST_METRES = 60;
const PICK_PIXELS = 14;

type OnPlace = (place: { map: string; at: [number, number] }) => unknown;

/** One instance from above, with its players. */
export class LiveMap {
  chosen: number | undefined;
  private readonly canvas = element<HTMLCanvasElement>("map");
  private instance: Live["instances"][number] | undefined;
  private sightings: Sighting[] = [];
  private picture: MapPicture | undefined;
  private view: View = { x: 0, z: 0, scale: 5 };
  private isFollowing = true;
  private backdrop: Backdrop | undefined;
  private isFetching = false;
  private onPlace: OnPlace | undefined;

  constructor(
    private readonly client: AdminClient,
    private readonly onChoose: (id: number) => void,
  ) {
    let [dragged, lastX, lastY] = [0, 0, 0];
    this.canvas.onpointerdown = ({ clientX, clientY }): void => {
      [dragged, lastX, lastY] = [0, clientX, clientY];
    };
    // Safari gives a touch no `movementX`.
    this.canvas.onpointermove = ({ buttons, isPrimary, clientX, clientY }): void => {
      if (!buttons || !isPrimary) return;
      const [right, down, { x, z, scale }] = [clientX - lastX, clientY - lastY, this.view];
      [dragged, lastX, lastY] = [dragged + Math.abs(right) + Math.abs(down), clientX, clientY];
      if (dragged > 4) this.steer(x - right / scale, z - down / scale, scale);
    };
    this.canvas.onclick = (event) => dragged <= 4 && this.press(event);
    this.canvas.onwheel = (event): void => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / 500));
    };
    element("zoom-in").onclick = () => this.zoom(2);
    element("zoom-out").onclick = () => this.zoom(1 / 2);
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
    if (onPlace) this.canvas.scrollIntoView({ block: "nearest" });
    element("map-hint").textContent = onPlace
      ? `Press where ${name} should go, in any map of the list. Escape calls it off.`
      : HINT;
  }

  private zoom(factor: number): void {
    this.steer(this.view.x, this.view.z, Math.min(Math.max(this.view.scale * factor, 0.01), 200));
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
    void fetchBackdrop(this.client, { map: instance.map, x: view.x, z: view.z, size })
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
    const named = this.picture?.names.find(
      ([, box]) => offsetX >= box.left && offsetX <= box.right && offsetY >= box.top && offsetY <= box.bottom,
    );
    const pressed = named ?? nearest;
    if (onPlace && instance) onPlace({ map: instance.map, at: [x, z] });
    else if (pressed) this.onChoose(pressed[0]);
    this.askForPlace("");
  }

  private draw(): void {
    const { backdrop, instance } = this;
    this.picture = new MapPicture(this.canvas, this.view);
    this.picture.draw(backdrop?.map === instance?.map ? backdrop : undefined, instance && this.sightings, this.chosen);
  }
}
