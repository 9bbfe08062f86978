import { Color, Euler, Group, Matrix4, Quaternion, Vector3 } from "three";
import type { Downloads } from "../downloads";
import type { Looks } from "../figures";
import type { SceneInfo } from "../scene";
import { reportMissingModel } from "../troubles";
import { Copies } from "./copies";
import { fittingOf } from "./fitted-pieces";
import { loadModel } from "./models";
import { propPieces } from "./pieces";

const WHITE = new Color();

/** One item at one node of one kind. It has no copies while it loads. */
export interface MountedItem {
  copies?: Copies;
}

/** Draws the items that are attached to things with no skeleton: ships, guns, vehicles and solids. */
export class RigidItems {
  readonly group = new Group();
  private readonly mounted = new Map<string, MountedItem>();
  private readonly loaded: Copies[] = [];

  constructor(
    private readonly info: SceneInfo,
    private readonly downloads: Downloads,
  ) {}

  find(kind: number, worn: Looks["worn"]): MountedItem[] {
    return worn.map(([item, node]) => {
      const key = `${kind} ${item} ${node}`;
      const mounted = this.mounted.get(key) ?? {};
      if (!this.mounted.has(key)) {
        this.mounted.set(key, mounted);
        this.load(kind, item, node).then((copies) => Object.assign(mounted, { copies }), reportMissingModel);
      }
      return mounted;
    });
  }

  /** `matrix` places the items' owner, relative to the camera. */
  add(items: MountedItem[], matrix: Matrix4): void {
    for (let index = 0; index < items.length; index++) items[index].copies?.add(matrix, WHITE);
  }

  commit(eye: Vector3): void {
    this.group.position.copy(eye);
    for (let index = 0; index < this.loaded.length; index++) this.loaded[index].commit();
  }

  private async load(kind: number, item: number, node: number): Promise<Copies> {
    const [owner, { url, hiddenNodes, scale, offset, rotation }] = [this.info.kinds[kind], this.info.items[item]];
    const position = new Vector3();
    if (owner.model && node >= 0) {
      const { nodes } = await loadModel(owner.model.url, owner.model.hiddenNodes, this.downloads);
      nodes[node]?.getWorldPosition(position).applyMatrix4(fittingOf(owner));
    }
    const model = await loadModel(url, hiddenNodes, this.downloads);
    const turn = new Quaternion().setFromEuler(new Euler(...rotation, "YXZ"));
    const placed = new Matrix4().compose(position.add(new Vector3(...offset)), turn, new Vector3().setScalar(scale));
    const pieces = propPieces(model, model.meshes, { sway: 0, castsShadow: true, clips: [] });
    for (const { geometry } of pieces) geometry.applyMatrix4(placed);
    const copies = new Copies(pieces);
    this.loaded.push(copies);
    this.group.add(copies.group);
    return copies;
  }
}
