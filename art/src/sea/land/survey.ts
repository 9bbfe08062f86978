import { Line3, Ray, type Triangle, Vector3 } from "three";
import { times, vector } from "../../maths.ts";
import type { Model } from "../../model.ts";
import { triangleOf } from "../../shape/shape.ts";
import { Footing } from "./footing.ts";
import { polar } from "./relief.ts";

const KEEL = -0.8;
const MAX_COLLIDER_TRIANGLES = 2500;
const COURSE_CLEARANCE = 14;
const CLEARANCES: Record<string, number> = { anchorage: 25, ring: 70, lair: 80 };
const AFLOAT = /^(anchorage|ring|lair|village|(gate|route|target|raid)_\d)$/;

const along = (from: Vector3, to: Vector3): Vector3[] => {
  const steps = Math.ceil(from.distanceTo(to));
  return times(steps + 1, (step) => from.clone().lerp(to, step / steps));
};

/** The distance on the chart to the nearest edge. */
function clearance(triangles: readonly Triangle[], place: Vector3): number {
  const level = (point: Vector3): Vector3 => point.clone().setY(0);
  const toEdge = (from: Vector3, to: Vector3): number =>
    new Line3(level(from), level(to)).closestPointToPoint(level(place), true, new Vector3()).distanceTo(level(place)) ||
    Infinity;
  return Math.min(...triangles.map(({ a, b, c }) => Math.min(toEdge(a, b), toEdge(b, c), toEdge(c, a))));
}

/** How many of 24 bearings have a line of fire to the sea 70 m away. */
function fieldOfFire(triangles: readonly Triangle[], gun: Vector3): number {
  const muzzle = gun.clone().setY(gun.y + 1.5);
  return times(24, (bearing) => polar(70, bearing * 15, [gun.x, gun.z])).filter(([x, z]) => {
    const ray = new Ray(muzzle, new Vector3(x, 0, z).sub(muzzle).normalize());
    const hits = triangles.map(({ a, b, c }) => ray.intersectTriangle(a, b, c, false, new Vector3()));
    return hits.every((hit) => !hit || hit.y < 0);
  }).length;
}

/** Lists what would stop ships, walkers or guns from using an island's markers. */
export function survey({ colliders = [], markers = [] }: Model): string[] {
  const triangles = colliders.flatMap(({ shape }) => shape.faces.map(triangleOf));
  const shoals = triangles.filter(({ a, b, c }) => Math.max(a.y, b.y, c.y) > KEEL);
  const places = new Map(
    markers.map(({ name, at, scale }) => [
      name.replace(/^area_[a-z]+_/, ""),
      vector(at).setY(at[1] - (scale?.[1] ?? 0)),
    ]),
  );
  const [anchorage, beach] = [places.get("anchorage"), places.get("beach")];
  if (!anchorage || !beach) return ["needs an anchorage and a beach"];
  const footing = new Footing(triangles);
  const isReached = footing.reachedFrom(beach);
  const problems: string[] = [];
  const require = (isMet: boolean, problem: string): void => {
    if (!isMet) problems.push(problem);
  };

  require(triangles.length <= MAX_COLLIDER_TRIANGLES, `has ${triangles.length} triangles in its collider`);
  require(beach.y > 0.8 && beach.y < 1.7, "has no dry sand at its beach");
  require(along(anchorage, beach).every(({ x, z }) => footing.isOpen(x, z)), "has no straight way to its beach");
  for (const [name, place] of places) {
    if (AFLOAT.test(name)) {
      const room = clearance(name in CLEARANCES ? triangles : shoals, place);
      require(room >= (CLEARANCES[name] ?? COURSE_CLEARANCE), `has ${room.toFixed(1)} m of water round ${name}`);
      const next = /^(gate|route)/.test(name) && places.get(name.replace(/\d/, (digit) => `${Number(digit) + 1}`));
      const course = next ? along(place, next) : [];
      require(course.every(
        (point) => clearance(shoals, point) >= COURSE_CLEARANCE,
      ), `has no clear course from ${name}`);
      continue;
    }
    require(Math.abs(footing.floorAt(place.x, place.z) - place.y) < 0.25, `has ${name} off the ground`);
    if (/^(gun|battery)/.test(name)) require(fieldOfFire(triangles, place) >= 5, `hides the sea from ${name}`);
    if (!name.startsWith("gun")) require(isReached(place), `has no walk from the beach to ${name}`);
  }
  return problems;
}
