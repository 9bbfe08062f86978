import { Group, Mesh, MeshBasicMaterial, Plane, SphereGeometry, Vector3 } from "three";
import type { Editor } from "../editor";
import { numbersOr } from "../format";
import type { Thing } from "../project";
import { isBox, isOnGround, PATH_KEYS, pointOf, positionOf, riseOf, rotationOf, sizeOf } from "../things";
import { placeAt, tidy } from "../transform";
import { Moving, movable } from "./moving";
import type { Drag } from "./tool";

const AXIS_COLOURS = ["#ff5d5d", "#6bdc5f", "#5d9bff"];
const GRAB_PIXELS = 12;
const LEAST_SIZE = 0.05;

interface Handle {
  point: Vector3;
  colour: string;
  /** Returns the thing's value for a pointer. */
  drag(event: PointerEvent): Thing["value"];
}

/** The dots on a box's faces, by which it is resized, and on the stops of a path. */
export class Handles {
  private readonly group = new Group();
  private readonly shape = new SphereGeometry(1, 12, 8);
  private readonly materials = new Map<string, MeshBasicMaterial>();

  constructor(private readonly editor: Editor) {
    editor.viewport.scene.add(this.group);
    editor.viewport.beforeFrame.push(() => this.draw());
  }

  press(event: PointerEvent): Drag | undefined {
    const handle = this.at(event);
    if (!handle) return undefined;
    const moving = new Moving(this.editor);
    return {
      move: (event) => moving.show(() => handle.drag(event)),
      finish: () => moving.finish(handle.colour === "white" ? "Move a stop" : "Resize"),
      cancel: () => moving.cancel(),
    };
  }

  at({ clientX, clientY }: PointerEvent): Handle | undefined {
    const pixelsTo = ({ point }: Handle): number => {
      const spot = this.editor.viewport.toScreen(point);
      return spot ? Math.hypot(spot.clientX - clientX, spot.clientY - clientY) : Number.POSITIVE_INFINITY;
    };
    return this.list()
      .filter((it) => pixelsTo(it) < GRAB_PIXELS)
      .sort((a, b) => pixelsTo(a) - pixelsTo(b))[0];
  }

  private list(): Handle[] {
    const { selection, mode, tool, selecting } = this.editor;
    const things = movable(selection.things.peek());
    if (things.length !== 1 || tool.peek() !== selecting) return [];
    const thing = selection.previews.peek().get(things[0].id) ?? things[0];
    return [...(mode.peek() === "scale" && isBox(thing) ? this.faces(thing) : []), ...this.stops(thing)];
  }

  private faces(thing: Thing): Handle[] {
    const { viewport, snapping } = this.editor;
    const [centre, rotation, size, { land }] = [
      positionOf(thing, viewport.land),
      rotationOf(thing),
      sizeOf(thing),
      viewport,
    ];
    return [0, 1, 2, 3, 4, 5].slice(0, land.isSideView ? 4 : 6).map((face) => {
      const [axis, length] = [face >> 1, size.getComponent(face >> 1)];
      const way = new Vector3().setComponent(axis, face & 1 ? -1 : 1).applyQuaternion(rotation);
      const drag = (event: PointerEvent): Thing["value"] => {
        const [near, far, nearest] = [
          centre.clone().addScaledVector(way, -1e4),
          centre.clone().addScaledVector(way, 1e4),
          new Vector3(),
        ];
        viewport.rayAt(event).ray.distanceSqToSegment(near, far, undefined, nearest);
        const newLength = Math.max(
          snapping.round(nearest.sub(centre).dot(way) + length / 2),
          snapping.grid.value / 2,
          LEAST_SIZE,
        );
        const sizes = size
          .clone()
          .setComponent(axis, newLength)
          .toArray()
          .map((it) => tidy(it));
        const value = {
          ...thing.value,
          size: sizes.slice(0, land.isSideView && numbersOr(thing.value.size, []).length === 2 ? 2 : 3),
        };
        const [middle, rise] = [
          centre.clone().addScaledVector(way, (newLength - length) / 2),
          riseOf({ ...thing, value }, land),
        ];
        return { ...value, at: placeAt(middle, land, isOnGround(thing.value.at), rise) };
      };
      return { point: centre.clone().addScaledVector(way, length / 2), colour: AXIS_COLOURS[axis], drag };
    });
  }

  private stops(thing: Thing): Handle[] {
    const [{ viewport, snapping }, key] = [this.editor, PATH_KEYS[thing.list]];
    const [stops, { land }] = [thing.value[key], viewport];
    return (Array.isArray(stops) ? stops : []).map((stop, index, all) => {
      const point = pointOf(stop, land);
      const drag = (event: PointerEvent): Thing["value"] => {
        const [{ ray }, isDraped] = [viewport.rayAt(event), isOnGround(stop)];
        const to =
          (isDraped ? land.meet(ray) : ray.intersectPlane(new Plane(new Vector3(0, 1, 0), -point.y), new Vector3())) ??
          point.clone();
        to.set(snapping.round(to.x), land.isSideView ? snapping.round(to.y) : to.y, snapping.round(to.z));
        if (isDraped && !land.isSideView) to.y = land.heightAt(to.x, to.z);
        return { ...thing.value, [key]: all.with(index, placeAt(to, land, isDraped)) };
      };
      return { point, colour: "white", drag };
    });
  }

  private draw(): void {
    this.group.clear();
    for (const { point, colour: color } of this.list()) {
      if (!this.materials.has(color))
        this.materials.set(
          color,
          new MeshBasicMaterial({ color, depthTest: false, transparent: true, toneMapped: false, fog: false }),
        );
      const dot = new Mesh(this.shape, this.materials.get(color));
      dot.position.copy(point);
      dot.scale.setScalar(point.distanceTo(this.editor.viewport.camera.position) * 0.011);
      this.group.add(dot);
    }
  }
}
