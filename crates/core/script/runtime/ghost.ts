/** The rules for placing something, besides collisions. The page previews by them, and the server judges by them. */
import type { Point, UiEvent } from "./ui-events";

/** Things may reach this far beyond the edge of an area, so that they can stand flush with it. */
const SLACK_METRES = 0.02;

export type Placing = Extract<UiEvent, { type: "placing" }>;

export function snapPoint({ grid }: Placing, [x, y, z]: Point): Point {
  return grid > 0 ? [Math.round(x / grid) * grid + 0, y, Math.round(z / grid) * grid + 0] : [x, y, z];
}

/** The result is from 0 to 360. */
export function snapYaw({ turn, yaw: first }: Placing, yaw: number): number {
  const snapped = turn > 0 ? first + Math.round((yaw - first) / turn) * turn : first;
  return ((snapped % 360) + 360) % 360;
}

/** Whether a place is within a player's reach, and the whole footprint within the area. */
export function isAllowed({ reach, area, size }: Placing, [x, y, z]: Point, yaw: number, player: Point): boolean {
  if (Math.hypot(x - player[0], y - player[1], z - player[2]) > reach) return false;
  if (!area) return true;
  const isInside = (side: number, end: number): boolean => {
    const [cornerX, cornerZ] = turned((side * size[0]) / 2, (end * size[2]) / 2, (yaw * Math.PI) / 180);
    const local = turned(x + cornerX - area.at[0], z + cornerZ - area.at[2], -area.turn);
    const [beyondX, beyondZ] = local.map((part, axis) => Math.max(Math.abs(part) - area.size[axis] / 2, 0));
    return Math.hypot(beyondX, beyondZ) <= area.radius + SLACK_METRES;
  };
  return isInside(-1, -1) && isInside(-1, 1) && isInside(1, -1) && isInside(1, 1);
}

/** Turns an X and a Z by a yaw, in radians. */
function turned(x: number, z: number, yaw: number): [number, number] {
  return [x * Math.cos(yaw) + z * Math.sin(yaw), z * Math.cos(yaw) - x * Math.sin(yaw)];
}
