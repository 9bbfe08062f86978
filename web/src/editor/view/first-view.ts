/** Where the camera is when a file is first opened. */
import { Box3, MathUtils, Raycaster, Vector3 } from "three";
import { FLOOR_SHARE } from "../../side-camera";
import { numberOr, tableOr } from "../format";
import { type Doc, START } from "../project";
import { positionOf } from "../things";
import type { Viewport } from "./viewport";

const EYE_METRES = 1.8;
const HIGHEST_CEILING_METRES = 20;
const USUAL_SIDE_VIEW_METRES = 9;

export function aimAtStart({ camera, land, figures }: Viewport, { things, rest }: Doc): void {
  const all = [...things.values()];
  const named = all.find(({ list, value }) => list === "area" && value.name !== undefined && value.name === rest.start);
  // A start that is not among the map's own areas is in one of its locations.
  const location = typeof rest.start === "string" ? all.find(({ list }) => list === "location") : undefined;
  const start = things.get(START) ?? named ?? location;
  const at = start ? positionOf(start, land) : new Vector3();
  const frame = (centre: Vector3, metres: number, yaw: number): void =>
    camera.frame(new Box3(centre.clone(), centre.clone()).expandByScalar(metres), yaw, -0.55);
  const upwards = new Raycaster(at.clone().setY(at.y + EYE_METRES), new Vector3(0, 1, 0));
  const ceiling = start && figures.pick(upwards, () => true, true);
  if (land.isSideView) {
    const view = numberOr(tableOr(rest.side).view, USUAL_SIDE_VIEW_METRES);
    frame(at.setY(at.y + view * (0.5 - FLOOR_SHARE)), view / 3, 0);
  } else if (start && ceiling && ceiling.point.y < at.y + HIGHEST_CEILING_METRES) {
    const yaw = Math.PI + MathUtils.degToRad(numberOr(start.value.yaw, 0));
    camera.state = [at.x, Math.min(at.y + EYE_METRES + 0.8, ceiling.point.y - 0.3), at.z, yaw, -0.2];
  } else if (start && start === location) frame(at, 25, Math.PI + 0.5);
  // It looks a little ahead of where players start, since what is added there would be in their way.
  else frame(start ? at.setZ(at.z + 5) : at, 5, Math.PI + 0.5);
}
