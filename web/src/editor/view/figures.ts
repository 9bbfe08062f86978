import {
  Box3,
  BufferGeometry,
  DoubleSide,
  Float32BufferAttribute,
  Group,
  type Intersection,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  type PerspectiveCamera,
  type Raycaster,
  Vector3,
} from "three";
import type { LightInfo, SignInfo } from "../../scene";
import type { Detail } from "../../view/detail";
import { ViewCone } from "../../view/view-cone";
import type { Files } from "../files";
import type { Project, Thing } from "../project";
import type { Ground } from "../things";
import { colourOf, type Figure, FigureBuilder, LIST_COLOURS } from "./figure";
import { Looks } from "./looks";

export interface Hit {
  point: Vector3;
  normal: Vector3;
  /** None for the ground. */
  thing?: Thing;
}

const target = new Mesh(undefined, new MeshBasicMaterial({ side: DoubleSide }));

/** Draws the things of the open file, and finds which is where. A change to one builds only that one again. */
export class Figures {
  readonly group = new Group();
  readonly looks: Looks;
  readonly builder: FigureBuilder;
  lights: LightInfo[] = [];
  signs: SignInfo[] = [];
  private readonly byId = new Map<string, Figure>();
  private readonly stale = new Set<string>();
  private readonly cone = new ViewCone();
  private readonly lines = new LineSegments(
    new BufferGeometry(),
    new LineBasicMaterial({ vertexColors: true, toneMapped: false }),
  );
  private file = "";
  private previews: ReadonlyMap<string, Thing> = new Map();
  private hasNewDetails = false;

  constructor(
    private readonly project: Project,
    private readonly files: Files,
    private readonly ground: Ground,
    detail: Detail,
    private readonly onChange: () => void,
  ) {
    this.looks = new Looks(files, this.cone, detail, () => this.rebuild((figure) => figure.isWaiting));
    this.builder = new FigureBuilder(project, files, this.looks);
    this.group.add(this.looks.group, Object.assign(this.lines, { frustumCulled: false }));
    project.listen((file, ids) => {
      if (file === this.file) this.touch(ids);
      else this.rebuild(({ thing }) => ["prefab", "spawn", "start"].includes(thing.list));
    });
  }

  get all(): Iterable<Figure> {
    this.catchUp();
    return this.byId.values();
  }

  get(id: string): Figure | undefined {
    this.catchUp();
    return this.byId.get(id);
  }

  open(file: string): void {
    this.file = file;
    this.touch([...this.byId.keys(), ...this.project.doc(file).things.keys()]);
  }

  /** These are drawn in place of the things that have their ids, or besides the others. */
  preview(things: ReadonlyMap<string, Thing>): void {
    const before = this.previews;
    this.previews = things;
    this.touch([...before.keys(), ...things.keys()].filter((id) => before.get(id) !== things.get(id)));
  }

  rebuild(isStale: (figure: Figure) => boolean): void {
    this.touch([...this.byId.values()].filter(isStale).map(({ thing }) => thing.id));
  }

  boundsOf(things: Thing[]): Box3 {
    return things.reduce((bounds, { id }) => bounds.union(this.get(id)?.bounds ?? bounds), new Box3());
  }

  /** Returns the nearest thing that a ray meets. With `isForSurface`, markers and characters are passed through. */
  pick(raycaster: Raycaster, isWanted: (thing: Thing) => boolean, isForSurface: boolean): Hit | undefined {
    const [{ ray }, entry] = [raycaster, new Vector3()];
    const candidates: [number, Figure][] = [];
    for (const figure of this.all) {
      if (!ray.intersectBox(figure.bounds, entry) || !isWanted(figure.thing)) continue;
      candidates.push([figure.bounds.containsPoint(ray.origin) ? 0 : entry.distanceTo(ray.origin), figure]);
    }
    let [nearest, best] = [Number.POSITIVE_INFINITY, undefined as Hit | undefined];
    for (const [distance, { thing, items }] of candidates.sort((a, b) => a[0] - b[0])) {
      if (distance > nearest) break;
      for (const { look, matrix } of items.filter((item) => item.isSurface || !isForSurface)) {
        const hits: Intersection[] = [];
        for (const { geometry } of look.pieces)
          Object.assign(target, { geometry, matrixWorld: matrix }).raycast(raycaster, hits);
        for (const { distance, point, face } of hits) {
          if (distance >= nearest || !face) continue;
          const normal = face.normal.clone().transformDirection(matrix.clone().invert().transpose());
          [nearest, best] = [
            distance,
            { point, thing, normal: normal.dot(ray.direction) > 0 ? normal.negate() : normal },
          ];
        }
      }
    }
    return best;
  }

  /** Returns whether the lights or the signs have changed. */
  follow(camera: PerspectiveCamera): boolean {
    const hasConeMoved = this.cone.follow(camera);
    for (const { set } of this.looks.all) set.begin(camera.position);
    for (const { items } of this.all) for (const item of items) if (!item.isHidden) item.look.set.addStill(item);
    for (const { set } of this.looks.all) set.commit(hasConeMoved);
    if (!this.hasNewDetails) return false;
    this.hasNewDetails = false;
    const figures = [...this.byId.values()].filter(hasDetails);
    this.lights = figures.flatMap((figure) => figure.lights);
    this.signs = figures.flatMap((figure) => figure.sign ?? []);
    const colours = figures.flatMap(({ thing, lines }) =>
      lines.flatMap(() => colourOf(LIST_COLOURS[thing.list] ?? "white").toArray()),
    );
    this.lines.geometry.dispose();
    this.lines.geometry = new BufferGeometry().setFromPoints(figures.flatMap((figure) => figure.lines));
    this.lines.geometry.setAttribute("color", new Float32BufferAttribute(colours, 3));
    return true;
  }

  private touch(ids: string[]): void {
    for (const id of ids) this.stale.add(id);
    if (ids.length > 0) this.onChange();
  }

  private catchUp(): void {
    if (this.stale.size === 0) return;
    const { things } = this.project.doc(this.file);
    for (const id of this.stale) {
      const [old, thing] = [this.byId.get(id), this.previews.get(id) ?? things.get(id)];
      const figure = thing && this.builder.build(this.file, thing, this.ground);
      this.hasNewDetails ||= [old, figure].some((it) => it && hasDetails(it));
      if (figure) this.byId.set(id, figure);
      else this.byId.delete(id);
      if (figure?.sign?.picture) this.fetchPicture(figure.sign, figure.sign.picture);
    }
    this.stale.clear();
  }

  private fetchPicture(sign: SignInfo, path: string): void {
    sign.picture = null;
    const use = (url: string): void => {
      sign.picture = url;
      this.onChange();
    };
    this.files.url(path).then(use, () => {});
  }
}

function hasDetails({ lights, sign, lines }: Figure): boolean {
  return lights.length + lines.length > 0 || sign !== undefined;
}
