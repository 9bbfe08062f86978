import type { RefObject } from "preact";
import type { Running, Sighting } from "./api";
import { type Backdrop, fetchBackdrop } from "./backdrop";
import type { AdminClient } from "./client";
import { MapPicture, type View } from "./map-picture";

const LEAST_METRES = 60;
const PICK_PIXELS = 14;
/** A pointer that moves less than this has pressed the map, and not dragged it. */
const DRAG_PIXELS = 4;

/** The part of an instance that the map's canvas shows. It pans, zooms and draws without a render. */
export class MapViewport {
  private instance: Running | undefined;
  private sightings: Sighting[] = [];
  private chosen: number | undefined;
  private picture: MapPicture | undefined;
  private view: View = { x: 0, z: 0, scale: 5 };
  private isFollowing = true;
  private backdrop: Backdrop | undefined;
  private isFetching = false;
  private pointer = { x: 0, y: 0, travelled: 0 };

  constructor(
    private readonly client: AdminClient,
    private readonly canvasRef: RefObject<HTMLCanvasElement | null>,
  ) {}

  get hasBeenDragged(): boolean {
    return this.pointer.travelled > DRAG_PIXELS;
  }

  show(instance: Running | undefined, sightings: Sighting[], chosen: number | undefined): void {
    this.isFollowing ||= instance?.number !== this.instance?.number;
    [this.instance, this.sightings, this.chosen] = [instance, sightings, chosen];
    if (this.isFollowing && sightings.length > 0) this.fit();
    this.renewBackdrop();
    this.draw();
  }

  followEveryone(): void {
    this.isFollowing = true;
  }

  startDrag({ clientX, clientY }: PointerEvent): void {
    this.pointer = { x: clientX, y: clientY, travelled: 0 };
  }

  /** Pans the view. It keeps the pointer's last place, because Safari gives a touch no `movementX`. */
  drag({ buttons, isPrimary, clientX, clientY }: PointerEvent): void {
    if (!buttons || !isPrimary) return;
    const { pointer, view } = this;
    const [right, down] = [clientX - pointer.x, clientY - pointer.y];
    this.pointer = { x: clientX, y: clientY, travelled: pointer.travelled + Math.abs(right) + Math.abs(down) };
    if (this.hasBeenDragged) this.steer(view.x - right / view.scale, view.z - down / view.scale, view.scale);
  }

  zoom(factor: number): void {
    this.steer(this.view.x, this.view.z, Math.min(Math.max(this.view.scale * factor, 0.01), 200));
  }

  /** Returns the place under a pixel of the canvas, and the player whose name or dot is there. */
  pick(offsetX: number, offsetY: number): { at: [number, number]; player: number | undefined } {
    const { view, canvas } = this;
    const [x, z] = [
      view.x + (offsetX - canvas.clientWidth / 2) / view.scale,
      view.z + (offsetY - canvas.clientHeight / 2) / view.scale,
    ];
    const pixels = (it: Sighting): number => Math.hypot(it[2] - x, it[3] - z) * view.scale;
    const [nearest] = this.sightings.filter((it) => pixels(it) < PICK_PIXELS).sort((a, b) => pixels(a) - pixels(b));
    const named = this.picture?.names.find(
      ([, box]) => offsetX >= box.left && offsetX <= box.right && offsetY >= box.top && offsetY <= box.bottom,
    );
    return { at: [x, z], player: (named ?? nearest)?.[0] };
  }

  private get canvas(): HTMLCanvasElement {
    return this.canvasRef.current as HTMLCanvasElement;
  }

  private steer(x: number, z: number, scale: number): void {
    [this.view, this.isFollowing] = [{ x, z, scale }, false];
    this.draw();
  }

  /** Fits the view to the players. It keeps still while everyone is well inside, so that a player can be clicked. */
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

  private draw(): void {
    const { backdrop, instance } = this;
    // A backdrop may arrive after the page has taken the map away.
    if (!this.canvasRef.current) return;
    this.picture = new MapPicture(this.canvas, this.view);
    this.picture.draw(backdrop?.map === instance?.map ? backdrop : undefined, instance && this.sightings, this.chosen);
  }
}
