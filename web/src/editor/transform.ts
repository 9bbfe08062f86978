/** Works out the keys of things that are moved, turned or scaled. */
import { Euler, MathUtils, Quaternion, Vector3 } from "three";
import type { Op } from "../generated/editor";
import { numberOr, numbersOr, type Table } from "./format";
import { setOp, type Thing } from "./project";
import {
  extentOf,
  type Ground,
  isBox,
  isOnGround,
  isRegion,
  PATH_KEYS,
  placeKey,
  pointOf,
  positionOf,
  riseOf,
  rotationOf,
  sizeOf,
} from "./things";

const LEAST_SIZE = 0.01;
const TURNS_FREELY = ["prop", "box", "platform", "sign"];

/** It scales and turns about `pivot`, and then moves. The scale is along each thing's own axes. */
export interface Transform {
  pivot?: Vector3;
  move?: Vector3;
  turn?: Quaternion;
  scale?: Vector3;
}

/** Rounds to millimetres, and never gives a negative zero. */
export function tidy(number: number, digits = 3): number {
  return Number(number.toFixed(digits)) + 0;
}

/** A point that is on the ground is written with two numbers, if `prefersGround`, so that it stays there when that is sculpted. */
export function placeAt({ x, y, z }: Vector3, ground: Ground, prefersGround: boolean, rise = 0): number[] {
  if (ground.isSideView) return (Math.abs(z) < 1e-3 ? [x, y - rise] : [x, y, z]).map((it) => tidy(it));
  return (prefersGround && Math.abs(y - rise - ground.heightAt(x, z)) < 0.004 ? [x, z] : [x, y, z]).map((it) =>
    tidy(it),
  );
}

/** Returns a thing's new value. `to` is the ground that it is written for, if that is another file's. */
export function transformed(thing: Thing, change: Transform, ground: Ground, to = ground): Table {
  const { pivot = new Vector3(), move = new Vector3(), turn, scale } = change;
  const value = { ...thing.value };
  if (turn) turnKeys(thing, value, turn);
  if (scale) scaleKeys(thing, value, scale, ground);
  const moved = (place: unknown, [rise, newRise]: number[] = [0, 0]): number[] => {
    const point = pointOf(place, ground, rise)
      .sub(pivot)
      .multiplyScalar(scale?.x ?? 1)
      .applyQuaternion(turn ?? new Quaternion());
    point.add(pivot).add(move);
    // In a side view, only scenery can be off the plane.
    if (to.isSideView && !ground.isSideView && thing.list !== "prop") point.z = 0;
    const isLevel = Math.abs(move.y) < 1e-6 && (!turn || Math.abs(turn.x) + Math.abs(turn.z) < 1e-6);
    if (isOnGround(place) && isLevel && !to.isSideView) point.y = to.heightAt(point.x, point.z) + newRise;
    return placeAt(point, to, isOnGround(place), newRise);
  };
  const [key, pathKey] = [placeKey(thing), PATH_KEYS[thing.list]];
  const rises = [riseOf(thing, ground), riseOf({ ...thing, value }, to)];
  const place = moved(thing.value[key], rises);
  // A place that has not moved keeps all of its digits.
  const isAsBefore =
    to === ground &&
    positionOf({ ...thing, value: { ...value, [key]: place } }, to).distanceTo(positionOf({ ...thing, value }, to)) <
      1e-3;
  if (!isAsBefore) value[key] = place;
  if (Array.isArray(value[pathKey])) value[pathKey] = value[pathKey].map((stop) => moved(stop, rises));
  if (value.walk_to) value.walk_to = moved(value.walk_to);
  return value;
}

/** Returns the edits that give a thing a new value, key by key. */
export function opsFor(file: string, { id, value: old }: Thing, value: Table): Op[] {
  const keys = [...new Set([...Object.keys(value), ...Object.keys(old)])];
  return keys
    .filter((key) => JSON.stringify(old[key]) !== JSON.stringify(value[key]))
    .map((key) => setOp(file, id, [key], value[key]));
}

function turnKeys(thing: Thing, value: Table, turn: Quaternion): void {
  const degrees = (radians: number): number => tidy(MathUtils.radToDeg(radians), 2);
  const write = (key: string, angle: number, isKeptAtZero = false): void => {
    const wrapped = tidy(MathUtils.euclideanModulo(angle, 360), 2) % 360;
    if (wrapped === tidy(MathUtils.euclideanModulo(numberOr(value[key], 0), 360), 2)) return;
    if (wrapped === 0 && !isKeptAtZero) delete value[key];
    else value[key] = wrapped > 180 && key !== "yaw" ? wrapped - 360 : wrapped;
  };
  const yaw = degrees(new Euler().setFromQuaternion(turn, "YXZ").y);
  if (TURNS_FREELY.includes(thing.list)) {
    const { x, y, z } = new Euler().setFromQuaternion(rotationOf(thing).premultiply(turn), "YXZ");
    for (const [key, angle] of Object.entries({ yaw: y, pitch: x, roll: z })) write(key, degrees(angle));
  } else if (isRegion(thing)) {
    if (value.size !== undefined) write("turn", numberOr(value.turn, 0) + yaw);
    if (thing.list !== "scatter" && (value.size === undefined || value.yaw !== undefined))
      write("yaw", numberOr(value.yaw, 0) + yaw, true);
  } else if (thing.list === "prefab") write("yaw", numberOr(value.yaw, 0) + yaw);
  else if (thing.list === "light" && value.angle !== undefined) {
    value.direction = new Vector3(...numbersOr(value.direction, [0, -1, 0]))
      .applyQuaternion(turn)
      .toArray()
      .map((it) => tidy(it));
  }
}

function scaleKeys(thing: Thing, value: Table, { x, y, z }: Vector3, ground: Ground): void {
  const times = (sizes: number[], by: number[]): number[] =>
    sizes.map((it, at) => tidy(Math.max(Math.abs(it * by[at]), LEAST_SIZE)));
  if (isBox(thing))
    value.size = times(sizeOf(thing).toArray(), [x, y, z]).slice(
      0,
      ground.isSideView && z === 1 && numbersOr(value.size, []).length === 2 ? 2 : 3,
    );
  else if (thing.list === "sign") value.size = times(numbersOr(value.size, [2, 1]), [x, y]);
  else if (thing.list === "ledge") [value.width] = times([numberOr(value.width, 1)], [x]);
  else if (isRegion(thing) && value.size !== undefined) value.size = times(extentOf(thing).size, [x, z]);
  else if (isRegion(thing)) [value.radius] = times([extentOf(thing).radius || 1], [x === 1 ? z : x]);
  else if (value.model !== undefined) {
    const scales = times(numbersOr(value.scale, [1, 1, 1]), [x, y, z]);
    value.scale = scales.every((it) => it === scales[0]) ? scales[0] : scales;
    if (value.scale === 1) delete value.scale;
  }
}
