/** The two ways of leaving out the nodes that a script has hidden: one for rigid models, and one for characters. */
import { DataTexture, type Object3D, RedFormat } from "three";
import type { Model, SingleMesh } from "./models";

/** Every device has textures of this height. */
const MOST_MASKS = 2048;

type Nodes = Pick<Model, "meshes" | "nodes">;

/** What is built from a model's meshes, once for each set of hidden nodes that is asked for. */
export class Variants<Built> {
  private readonly built = new Map<string, Built>();

  constructor(
    private readonly model: Nodes,
    private readonly build: (meshes: SingleMesh[]) => Built,
  ) {
    this.without([]);
  }

  without(hiddenNodes: number[]): Built {
    const shown = shownMeshes(this.model, hiddenNodes);
    const key = shown.join("");
    const built = this.built.get(key) ?? this.build(this.model.meshes.filter((_, mesh) => shown[mesh] > 0));
    this.built.set(key, built);
    return built;
  }
}

/** A texture with a column for each of a character's meshes, and a row for each set of hidden nodes. Row 0 hides nothing. */
export class NodeMasks {
  readonly texture: DataTexture;
  private readonly rows = new Map<string, number>();
  private readonly texels: number[] = [];

  constructor(private readonly model: Nodes) {
    this.texture = new DataTexture(null, 1, 1, RedFormat);
    this.rowFor([]);
  }

  rowFor(hiddenNodes: number[]): number {
    const shown = shownMeshes(this.model, hiddenNodes);
    const key = shown.join("");
    if (!this.rows.has(key) && this.rows.size < MOST_MASKS) {
      this.rows.set(key, this.rows.size);
      this.texels.push(...shown);
      // A texture cannot change its size until it has been freed.
      this.texture.dispose();
      this.texture.image = { data: Uint8Array.from(this.texels), width: shown.length, height: this.rows.size };
      this.texture.needsUpdate = shown.length > 0;
    }
    return this.rows.get(key) ?? 0;
  }
}

/** Returns 1 for each mesh that is shown, and 0 for each that is under a hidden node. */
function shownMeshes({ meshes, nodes }: Nodes, hiddenNodes: number[]): number[] {
  if (hiddenNodes.length === 0) return meshes.map(() => 1);
  const hidden = new Set<Object3D>();
  for (const node of hiddenNodes) nodes[node]?.traverse((it) => hidden.add(it));
  return meshes.map((mesh) => Number(!hidden.has(mesh)));
}
