import { type DataTexture, Euler, Group, Matrix4, Quaternion, Vector3 } from "three";
import type { Downloads } from "../downloads";
import type { ItemInfo } from "../scene";
import type { Character } from "./bake";
import { Batch, poseTexture } from "./batch";
import { FLOATS_PER_BONE } from "./binding";
import { floats, freeze, loadModel, mergeByMaterial } from "./models";
import { Nearest } from "./nearest";
import type { Skin } from "./rig";

/** How many of one kind get an exact pose and a shadow, and within what distance. */
const MOST_DETAILED = 96;
const DETAIL_METRES = 60;
/** How many more of one kind are drawn at all, and how many of those with one item. */
const MOST_PLAIN = 8192;
const MOST_PLAIN_ITEMS = 1024;

/** One model, drawn in detail and plainly. Both are undefined while it loads. */
export interface Outfit {
  detailed?: Batch;
  plain?: Batch;
}

/** Everyone of one kind, with what they wear. An item is skinned to its bone, so it shares their poses. */
export class CharacterBatch {
  readonly group = new Group();
  readonly nearest = new Nearest(MOST_DETAILED, DETAIL_METRES);
  readonly exactPoses: Float32Array;
  readonly body: Required<Outfit>;
  private readonly textures: [DataTexture, DataTexture];
  private readonly outfits = new Map<string, Outfit>();
  private readonly batches: Batch[] = [];

  constructor(
    readonly character: Character,
    private readonly items: ItemInfo[],
    private readonly downloads: Downloads,
    private readonly isSideView: boolean,
  ) {
    this.exactPoses = new Float32Array(MOST_DETAILED * character.bones * FLOATS_PER_BONE);
    this.textures = [poseTexture(this.exactPoses, character.bones), poseTexture(character.poses, character.bones)];
    this.body = this.dress(character.skin, MOST_PLAIN);
  }

  /** A `node` of -1 is the figure as a whole. */
  outfit(item: number, node: number): Outfit {
    const known = this.outfits.get(`${item} ${node}`);
    if (known) return known;
    const outfit: Outfit = {};
    this.outfits.set(`${item} ${node}`, outfit);
    this.fit(this.items[item], node).then(
      (skin) => Object.assign(outfit, this.dress(skin, MOST_PLAIN_ITEMS)),
      console.error,
    );
    return outfit;
  }

  commit(): void {
    this.textures[0].needsUpdate = this.body.detailed.instances.count > 0;
    this.nearest.endFrame();
    for (let index = 0; index < this.batches.length; index++) this.batches[index].commit();
  }

  private dress(skin: Skin, mostPlain: number): Required<Outfit> {
    // Cut-outs in one plane would cut through each other, so in a side view they are layered by draw order instead of depth.
    const isPainted = this.isSideView && skin.parts.length === 1 && !skin.reorders;
    for (const { source } of skin.isFlat ? skin.parts : []) source.depthWrite = !isPainted;
    const detailed = new Batch(skin, this.textures[0], MOST_DETAILED, !skin.isFlat);
    const plain = new Batch(skin, this.textures[1], mostPlain, false);
    this.batches.push(detailed, plain);
    this.group.add(detailed.group, plain.group);
    return { detailed, plain };
  }

  /** An item is placed as the character stands, in metres, since the axes and units of bones differ from rig to rig. */
  private async fit({ url, hiddenNodes, scale, offset, rotation }: ItemInfo, node: number): Promise<Skin> {
    const { meshes } = await loadModel(url, hiddenNodes, this.downloads);
    const { bone, standing, toBind } = this.character.joint(node);
    const turn = new Quaternion().setFromEuler(new Euler(...rotation, "YXZ"));
    const placed = new Matrix4()
      .compose(new Vector3(...offset).add(standing), turn, new Vector3().setScalar(scale))
      .premultiply(toBind);
    const parts = mergeByMaterial(meshes, (geometry, mesh) => {
      const { count } = freeze(geometry, mesh).applyMatrix4(placed).attributes.position;
      geometry
        .setAttribute("traits", floats(undefined, count, 2))
        .setAttribute("joints", floats(undefined, count, 4, bone))
        .setAttribute("weights", floats(undefined, count, 4, 0.25));
    });
    return { parts, isFlat: this.character.skin.isFlat, reorders: true };
  }
}
