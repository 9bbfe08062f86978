import { BufferGeometry, Float32BufferAttribute, Group, LineBasicMaterial, LineSegments, type Scene } from "three";
import type { AreaOutline, Point } from "../ui-events";

const CORNER_STEPS = 8;
/** An area without a top is drawn this high. */
const SHOWN_HEIGHT = 3;

/** The overlay's lines: colliders, areas and paths. */
export class Outlines {
  private readonly layers = ["#35ff8a", "#ffd84d", "#ff5ad1"].map((color) => {
    const material = new LineBasicMaterial({ color, depthTest: false, transparent: true, opacity: 0.7, fog: false });
    return new LineSegments(new BufferGeometry(), material);
  });
  private readonly group = new Group().add(...this.layers);

  /** The triangles are relative to `here`. */
  draw(scene: Scene, here: Point, triangles: Float32Array, areas: AreaOutline[], paths: Point[][]): void {
    const edges: number[] = [];
    for (let at = 0; at < triangles.length; at += 9) {
      for (const corner of [0, 3, 3, 6, 6, 0])
        edges.push(triangles[at + corner], triangles[at + corner + 1], triangles[at + corner + 2]);
    }
    const relative = (points: Point[]): number[] =>
      points.flatMap((point) => point.map((part, axis) => part - here[axis]));
    const ways = paths.flatMap((path) => path.slice(1).flatMap((corner, index) => [path[index], corner]));
    [edges, relative(areas.flatMap(outline)), relative(ways)].forEach((numbers, layer) => {
      this.layers[layer].geometry.dispose();
      this.layers[layer].geometry = new BufferGeometry().setAttribute(
        "position",
        new Float32BufferAttribute(numbers, 3),
      );
    });
    this.group.position.set(...here);
    scene.add(this.group);
  }
}

/** The ends of the lines round a rectangle with rounded corners, at its bottom and top. */
function outline({ at, size, radius, turn, height }: AreaOutline): Point[] {
  const rim = Array.from({ length: 4 * (CORNER_STEPS + 1) }, (_, index): [number, number] => {
    const corner = Math.floor(index / (CORNER_STEPS + 1));
    const angle = ((corner + (index % (CORNER_STEPS + 1)) / CORNER_STEPS) * Math.PI) / 2;
    const x = ((corner % 3 === 0 ? 1 : -1) * size[0]) / 2 + Math.cos(angle) * radius;
    const z = ((corner < 2 ? 1 : -1) * size[1]) / 2 + Math.sin(angle) * radius;
    return [at[0] + x * Math.cos(turn) + z * Math.sin(turn), at[2] - x * Math.sin(turn) + z * Math.cos(turn)];
  });
  const levels = [at[1], at[1] + (height ?? SHOWN_HEIGHT)];
  return rim.flatMap(([x, z], index) => {
    const [nextX, nextZ] = rim[(index + 1) % rim.length];
    const rings = levels.flatMap((y): Point[] => [
      [x, y, z],
      [nextX, y, nextZ],
    ]);
    return index % (CORNER_STEPS + 1) === 0 ? [...rings, ...levels.map((y): Point => [x, y, z])] : rings;
  });
}
