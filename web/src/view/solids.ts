import { Group, type PerspectiveCamera } from "three";
import type { Downloads } from "../downloads";
import { type Figures, HIDDEN, ID, KIND, PART, PLACE, REVISION, ROW_LENGTH, X, Y, Z } from "../figures";
import type { SceneInfo } from "../scene";
import type { Elapsed } from "../scheduler";
import type { Crowd } from "./crowd";
import type { Detail } from "./detail";
import type { RigidItems } from "./rigid-items";
import { Ropes } from "./ropes";
import { Solid } from "./solid";
import { isSolid, SolidLooks } from "./solid-looks";
import { ViewCone } from "./view-cone";

/** Draws parts, solid kinds and bodies, and the ropes that hold them. One that stands still costs only a look at its row. */
export class Solids {
  readonly group = new Group();
  private readonly cone = new ViewCone();
  private readonly looks: SolidLooks;
  /** Whether each kind is drawn here, and whether any is. */
  private readonly isOwn: boolean[];
  private readonly hasAny: boolean;
  /** The solids by their place in the core's list, after the player's own. */
  private solids: (Solid | undefined)[] = [];
  private ropes: Ropes | undefined;
  private readonly feet = new Float32Array(3);

  private constructor(info: SceneInfo, downloads: Downloads, detail: Detail) {
    this.looks = new SolidLooks(info, downloads, this.cone, detail);
    this.isOwn = info.kinds.map((kind) => isSolid(kind) && (kind.id !== "scenery" || info.parts.length > 0));
    this.hasAny = this.isOwn.includes(true);
    this.group.add(this.looks.group);
  }

  static async build(info: SceneInfo, downloads: Downloads, detail: Detail): Promise<Solids> {
    const solids = new Solids(info, downloads, detail);
    await solids.looks.loadExpected();
    return solids;
  }

  /** Forgets all solids for a new stay in the same map, in which ids start again. */
  forget(): void {
    this.solids = [];
  }

  /** Has the copies chosen again. Call it when the detail has changed. */
  reconsider(): void {
    this.cone.reset();
  }

  /** It must run before the crowd, which shows the labels. */
  update(camera: PerspectiveCamera, figures: Figures, crowd: Crowd, items: RigidItems, time: Elapsed): void {
    if (!this.hasAny) return;
    const { sets } = this.looks;
    const eye = camera.position;
    const hasConeMoved = this.cone.follow(camera);
    for (let set = 0; set < sets.length; set++) sets[set].begin(eye);
    this.ropes?.begin(eye);
    for (let row = figures.start; row < figures.end; row += ROW_LENGTH) {
      if (!this.isOwn[figures.numbers[row + KIND] | 0] || figures.numbers[row + HIDDEN] > 0) continue;
      const solid = this.solidAt(figures, row, items);
      if (!solid) continue;
      const { numbers } = figures;
      solid.follow(numbers, row, time);
      if (solid.isStill) solid.set.addStill(solid);
      else solid.set.addMoving(solid);
      if (solid.ropes.length > 0) this.tie(solid, figures, camera);
      if (solid.items.length > 0) items.add(solid.items, solid.placeFrom(eye));
      if (solid.wanted === "" && solid.healthShare === 1) continue;
      this.feet[0] = numbers[row + X] - eye.x;
      this.feet[1] = numbers[row + Y] - eye.y;
      this.feet[2] = numbers[row + Z] - eye.z;
      crowd.tag(solid, this.feet);
    }
    for (let set = 0; set < sets.length; set++) sets[set].commit(hasConeMoved);
    this.ropes?.commit();
  }

  private solidAt(figures: Figures, row: number, items: RigidItems): Solid | undefined {
    const { numbers } = figures;
    const place = (numbers[row + PLACE] | 0) + 1;
    while (this.solids.length <= place) this.solids.push(undefined);
    let solid = this.solids[place];
    if (solid === undefined || solid.id !== numbers[row + ID]) {
      const look = this.looks.find(numbers[row + KIND] | 0, numbers[row + PART] | 0);
      if (!look) return undefined;
      solid = new Solid(numbers[row + ID], look);
      this.solids[place] = solid;
    }
    const revision = numbers[row + REVISION];
    if (solid.revision !== revision) {
      solid.restyle(figures, row, items);
      solid.revision = revision;
    }
    return solid;
  }

  private tie(solid: Solid, figures: Figures, camera: PerspectiveCamera): void {
    if (!this.ropes) {
      this.ropes = new Ropes();
      this.ropes.begin(camera.position);
      this.group.add(this.ropes.group);
    }
    for (let rope = 0; rope < solid.ropes.length; rope++) this.ropes.add(solid.ropes[rope], solid, figures);
  }
}
