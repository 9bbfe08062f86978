import { signal } from "@preact/signals";
import { isAllowed, type Placing, snapPoint, snapYaw } from "../../crates/core/script/runtime/ghost";
import type { Core } from "../core/core.js";
import type { Pointer } from "./controls/pointer";
import { type Figures, X, Y, Z } from "./figures";
import type { Point } from "./ui-events";

/** A surface whose normal is less upright than this is a wall, which a thing is put beside and not on. */
const LEAST_FLOOR_RISE = 0.5;
const RADIANS = Math.PI / 180;

/** Where the thing that the player is placing would go, and whether it fits there. The server checks it again. */
export class Placer {
  readonly placing = signal<Placing>();
  readonly fits = signal(false);
  /** It is undefined while the pointer is over nothing. */
  position: Point | undefined;
  /** In degrees. */
  yaw = 0;
  private last: Placing | undefined;

  constructor(
    private readonly core: Core,
    private readonly figures: Figures,
    private readonly pointer: Pointer,
  ) {}

  show(placing: Placing | undefined): void {
    // Someone who places one thing after another keeps the turn that they chose.
    if (placing)
      this.yaw = snapYaw(
        placing,
        placing.kind === this.last?.kind && placing.yaw === this.last.yaw ? this.yaw : placing.yaw,
      );
    [this.placing.value, this.last, this.position] = [placing, placing ?? this.last, undefined];
  }

  follow(): void {
    const [placing, figures, { core, yaw }] = [this.placing.value, this.figures, this];
    if (!placing) return;
    this.pointer.aim();
    const [x, y, z, normalX, normalY, normalZ] = core.pick();
    if (x === undefined) [this.position, this.fits.value] = [undefined, false];
    else {
      const [sin, cos, [width, , length]] = [Math.sin(yaw * RADIANS), Math.cos(yaw * RADIANS), placing.size];
      const depth = Math.abs(normalX * cos - normalZ * sin) * width + Math.abs(normalX * sin + normalZ * cos) * length;
      const away = normalY < LEAST_FLOOR_RISE ? depth / 2 : 0;
      const placed = core.place(
        placing.kind,
        ...snapPoint(placing, [x + normalX * away, y, z + normalZ * away]),
        yaw * RADIANS,
      );
      figures.followMemory();
      const own = [X, Y, Z].map((axis) => figures.numbers[figures.start + axis]) as unknown as Point;
      this.position = [placed[0], placed[1], placed[2]];
      this.fits.value = placed[3] === 1 && isAllowed(placing, this.position, yaw, own);
    }
    figures.followMemory();
  }

  turn(steps: number): void {
    const placing = this.placing.value;
    if (placing) this.yaw = snapYaw(placing, this.yaw + steps * placing.turn);
  }

  /** Returns whether anything is being placed. A place that does not fit is sent too, so that the player is told why nothing happens. */
  confirm(): boolean {
    this.follow();
    const placing = this.placing.value;
    if (placing && this.position) this.core.press(placing.key, 0, Float64Array.of(...this.position, this.yaw), "");
    return placing !== undefined;
  }

  cancel(): void {
    const placing = this.placing.value;
    if (placing) this.core.press(placing.key, 0, new Float64Array(), "");
  }
}
