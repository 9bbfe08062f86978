import type { Ground } from "./api";
import type { AdminClient } from "./client";

/** A square of a map, in metres. */
export interface Square {
  map: string;
  x: number;
  z: number;
  size: number;
}

export interface Backdrop extends Square {
  picture: HTMLCanvasElement;
  areas: Ground["areas"];
}

const LAND = [176, 202, 138];
const PROP = [150, 132, 112];

/** The ground and the props from above, lit from the top left. */
export async function fetchBackdrop(client: AdminClient, square: Square): Promise<Backdrop> {
  const query = `map=${encodeURIComponent(square.map)}&x=${square.x}&z=${square.z}&size=${square.size}`;
  const { side, heights, props, areas } = await client.ask<Ground>(`ground?${query}`);
  const [image, step] = [new ImageData(side, side), (square.size / side) * 10];
  heights.forEach((height, index) => {
    if (height === null) return;
    // The slope is measured over several pixels, since heights come in whole decimetres.
    const before =
      index % side > 2 && props[index - 3 * side - 3] === props[index] ? heights[index - 3 * side - 3] : null;
    const light = 1 + Math.tanh((height - (before ?? height)) / (3 * step)) * 0.35;
    image.data.set([...(props[index] === "1" ? PROP : LAND).map((part) => part * light), 255], index * 4);
  });
  const picture = Object.assign(document.createElement("canvas"), { width: side, height: side });
  picture.getContext("2d")?.putImageData(image, 0, 0);
  return { ...square, picture, areas };
}
