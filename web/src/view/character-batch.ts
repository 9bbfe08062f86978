import { Box3, type BufferGeometry, type DataTexture, Euler, Matrix4, Quaternion, Vector3 } from "three";
import type { Downloads } from "../downloads";
import type { ItemInfo } from "../scene";
import type { Character } from "./bake";
import { Batch } from "./batch";
import { atLevel, errorsOf, levelFor, scaleErrors } from "./levels";
import { floats, freeze, loadModel, mergeByMaterial, type SingleMesh } from "./models";
import { Nearest } from "./nearest";
import { Palette } from "./palette";
import { RestingGroup } from "./resting-group";
import type { Skin } from "./rig";
import { poseArray, poseTexture } from "./skinning";

/** How many of one kind get an exact pose and a shadow, and within what distance. */
const MOST_DETAILED = 96;
const DETAIL_METRES = 60;
/** How many more of one kind are drawn at all, and how many of those with one item. */
const MOST_PLAIN = 8192;
const MOST_PLAIN_ITEMS = 1024;

/** One model. `batch` is undefined while it loads. */
export interface Outfit {
  /** How high an item reaches above the feet of a wearer who stands. */
  top?: number;
  /** Returns the batch that draws it in detail or plainly, within an error that is in metres. */
  batch?: (isDetailed: boolean, allowed: number) => Batch;
}

/** Everyone of one kind, with what they wear. An item is skinned to its bone, so it shares their poses. */
export class CharacterBatch {
  readonly group = new RestingGroup();
  readonly nearest = new Nearest(MOST_DETAILED, DETAIL_METRES);
  readonly exactPoses: Float32Array;
  readonly body: Required<Pick<Outfit, "batch">>;
  /** How many of the exact poses are in use in this frame. */
  posed = 0;
  private readonly textures: [DataTexture, DataTexture];
  private readonly outfits = new Map<string, Outfit>();
  private readonly batches: Batch[] = [];

  constructor(
    readonly character: Character,
    private readonly items: ItemInfo[],
    private readonly downloads: Downloads,
    private readonly isSideView: boolean,
  ) {
    this.exactPoses = poseArray(MOST_DETAILED, character.bones);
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
      ({ skin, top }) => Object.assign(outfit, this.dress(skin, MOST_PLAIN_ITEMS), { top }),
      console.error,
    );
    return outfit;
  }

  commit(): void {
    this.textures[0].needsUpdate = this.posed > 0;
    this.posed = 0;
    this.nearest.endFrame();
    this.group.visible = false;
    for (let index = 0; index < this.batches.length; index++) {
      this.batches[index].commit();
      this.group.visible ||= this.batches[index].group.visible;
    }
  }

  private dress(skin: Skin, mostPlain: number): Required<Pick<Outfit, "batch">> {
    // Cut-outs in one plane would cut through each other, so in a side view they are layered by draw order instead of depth.
    const isPainted = this.isSideView && skin.parts.length === 1 && !skin.reorders;
    for (const { source } of skin.isFlat ? skin.parts : []) source.depthWrite = !isPainted;
    const [errors, made] = [errorsOf(skin.parts), [] as Batch[]];
    const make = (isDetailed: boolean, level: number): Batch => {
      const own = { ...skin, parts: atLevel(skin.parts, level) };
      const batch = isDetailed
        ? new Batch(own, this.textures[0], MOST_DETAILED, !skin.isFlat)
        : new Batch(own, this.textures[1], mostPlain, false);
      made[2 * level + Number(isDetailed)] = batch;
      this.batches.push(batch);
      this.group.add(batch.group);
      return batch;
    };
    // These are made at once, so that their shaders are compiled while the map loads.
    for (const isDetailed of [true, false]) make(isDetailed, 0);
    return {
      batch: (isDetailed, allowed) => {
        const level = levelFor(errors, allowed);
        return made[2 * level + Number(isDetailed)] ?? make(isDetailed, level);
      },
    };
  }

  /** An item is placed as the character stands, in metres, since the axes and units of bones differ from rig to rig. */
  private async fit(
    { url, hiddenNodes, scale, offset, rotation }: ItemInfo,
    node: number,
  ): Promise<{ skin: Skin; top: number }> {
    const { root, meshes } = await loadModel(url, hiddenNodes, this.downloads);
    const { bone, standing, toBind } = this.character.joint(node);
    const turn = new Quaternion().setFromEuler(new Euler(...rotation, "YXZ"));
    const placed = new Matrix4().compose(new Vector3(...offset).add(standing), turn, new Vector3().setScalar(scale));
    const top = new Box3().setFromObject(root).applyMatrix4(placed).max.y;
    placed.premultiply(toBind);
    const palette = new Palette();
    const adapt = (geometry: BufferGeometry, mesh: SingleMesh): void => {
      palette.paint(geometry, mesh);
      const { count } = freeze(geometry, mesh).applyMatrix4(placed).attributes.position;
      geometry
        .setAttribute("traits", floats(undefined, count, 2))
        .setAttribute("joints", floats(undefined, count, 4, bone))
        .setAttribute("weights", floats(undefined, count, 4, 0.25));
    };
    const parts = mergeByMaterial(meshes, adapt, false, palette.materialOf);
    for (const { geometry } of parts) scaleErrors(geometry, scale);
    return { skin: { parts, isFlat: this.character.skin.isFlat, reorders: true }, top };
  }
}
