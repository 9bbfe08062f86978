import type { Vector3 } from "three";
import type { SceneInfo } from "../scene";
import { ROOM_CELLS, roomTexture, SQUARE_METRES } from "./lighting";

const CELL_METRES = SQUARE_METRES / ROOM_CELLS;

/** Fills the texture of rooms for the square that has this corner. Returns whether any room is in it. */
export function paintRooms(rooms: SceneInfo["rooms"], corner: Vector3): boolean {
  const [left, top] = [corner.x / CELL_METRES, corner.z / CELL_METRES];
  const inside = rooms.filter(
    ([row, first, last]) => row >= top && row < top + ROOM_CELLS && last >= left && first < left + ROOM_CELLS,
  );
  if (inside.length === 0) return false;
  const numbers = roomTexture.numbers.fill(0);
  for (const [row, first, last, ...room] of inside) {
    for (let column = Math.max(first - left, 0); column <= Math.min(last - left, ROOM_CELLS - 1); column++)
      numbers.set(room, ((row - top) * ROOM_CELLS + column) * 4);
  }
  roomTexture.needsUpdate = true;
  return true;
}
