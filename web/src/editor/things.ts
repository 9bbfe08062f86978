/** Where a thing's keys put it, by the same rules as `crates/content/world/src/map`. */
import { Euler, MathUtils, Quaternion, Vector3 } from "three";
import { stemOf } from "./files";
import { numberOr, numbersOr, textOr } from "./format";
import { START, type Thing } from "./project";

/** How deep a box of a side view is. */
export const SIDE_DEPTH = 2;
const RISES: Record<string, number> = { light: 2, sign: 1.5 };
const RADII: Record<string, number> = { area: 5, portal: 1.2, [START]: 2 };
const REGIONS = ["spawn", "area", "portal", "scatter", START];
/** The keys that hold lists of places. */
export const PATH_KEYS: Record<string, string> = { platform: "path", spawn: "patrol" };

export const LIST_NAMES: Record<string, string> = {
  ...{ [START]: "Start", prop: "Model", box: "Box", prefab: "Prefab", platform: "Platform", ledge: "Ledge" },
  ...{ light: "Light", sign: "Sign", spawn: "Spawn", area: "Area", portal: "Portal", ambience: "Sound" },
  ...{ scatter: "Scatter", location: "Location", layer: "Layer" },
};

export interface Ground {
  isSideView: boolean;
  heightAt(x: number, z: number): number;
}

export const FLAT: Ground = { isSideView: false, heightAt: () => 0 };

export function isRegion({ list }: Thing): boolean {
  return REGIONS.includes(list);
}

export function isBox({ list, value }: Thing): boolean {
  return list === "box" || (list === "platform" && value.model === undefined);
}

/** Whether it is anywhere in particular. */
export function hasPlace({ list, value }: Thing): boolean {
  return list !== "layer" && (list !== "ambience" || value.at !== undefined);
}

export function placeKey(thing: Thing): string {
  return isRegion(thing) ? "around" : "at";
}

export function sizeOf({ value }: Thing): Vector3 {
  const [x, y, z = SIDE_DEPTH] = numbersOr(value.size, [1, 1, 1]);
  return new Vector3(x, y, z);
}

/** How far above a place of two numbers its middle is. */
export function riseOf(thing: Thing, ground: Ground): number {
  return isBox(thing) ? sizeOf(thing).y / 2 : ground.isSideView ? 0 : (RISES[thing.list] ?? 0);
}

export function pointOf(place: unknown, ground: Ground, rise = 0): Vector3 {
  const [x, second, z] = numbersOr(place, [0, 0]);
  if (z !== undefined) return new Vector3(x, second, z);
  return ground.isSideView
    ? new Vector3(x, second + rise, 0)
    : new Vector3(x, ground.heightAt(x, second) + rise, second);
}

export function positionOf(thing: Thing, ground: Ground): Vector3 {
  return pointOf(thing.value[placeKey(thing)], ground, riseOf(thing, ground));
}

export function isOnGround(place: unknown): boolean {
  return numbersOr(place, [0, 0]).length === 2;
}

export function rotationOf(thing: Thing): Quaternion {
  const { pitch, yaw, roll, turn } = thing.value;
  const angles = isRegion(thing) ? [0, thing.value.size === undefined ? yaw : turn, 0] : [pitch, yaw, roll];
  const [x, y, z] = angles.map((it) => MathUtils.degToRad(numberOr(it, 0)));
  return new Quaternion().setFromEuler(new Euler(x, y, z, "YXZ"));
}

/** A region is all that is within `radius` of a rectangle. */
export function extentOf({ list, value }: Thing): { size: number[]; radius: number } {
  const usual =
    value.size === undefined ? (RADII[list] ?? (list === "spawn" && numberOr(value.count, 1) > 1 ? 10 : 0)) : 0;
  return { size: numbersOr(value.size, [0, 0]), radius: numberOr(value.radius, usual) };
}

export function labelOf({ list, value }: Thing): string {
  const texts = [value.name, value.label, value.text, value.of, value.kind, value.sound, value.to].map((it) =>
    textOr(it),
  );
  return texts.find(Boolean) ?? (stemOf(textOr(value.model ?? value.picture)) || LIST_NAMES[list]);
}
