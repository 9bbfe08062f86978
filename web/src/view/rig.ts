import {
  type AnimationClip,
  AnimationMixer,
  Box3,
  type BufferGeometry,
  CapsuleGeometry,
  type DataTexture,
  Group,
  InterpolateDiscrete,
  LoopOnce,
  Matrix4,
  Mesh,
  MeshLambertMaterial,
  type Object3D,
  SkinnedMesh,
  SphereGeometry,
  Vector3,
} from "three";
import type { Downloads } from "../downloads";
import type { CharacterInfo } from "../scene";
import { Binding, type Bone, writePose } from "./binding";
import { loadFittedClip } from "./fitted-clip";
import { NodeMasks } from "./hidden-nodes";
import { scaleErrors } from "./levels";
import { floats, loadModel, type Model, mergeByMaterial, type Part, type SingleMesh } from "./models";
import { Palette } from "./palette";

const IDLE = 0;
const WALK = 1;
/** A clip has root motion if it ends this share of the figure's height from where it began, and has not fallen by the second share. */
const ROOT_MOTION = { way: 0.12, fall: 0.15 };

/** All that a batch needs to draw a model. */
export interface Skin {
  parts: Part[];
  morphs?: DataTexture;
  masks?: NodeMasks;
  /** A cut-out turns to the camera, and flips to face its way. */
  isFlat: boolean;
  /** Whether a cut-out's parts change their order, which only their depth can show. */
  reorders: boolean;
}

/** A clip, or a stretch of one. */
interface Take {
  clip: AnimationClip;
  from: number;
  seconds: number;
  /** Whether the clip plays forwards and then backwards, in twice its `seconds`. */
  returns: boolean;
  /** The root motion that is taken out of it, in the file's own units. */
  drift?: Vector3;
}

/** A model that can strike any pose, scaled to a height and standing on the origin. */
export class Rig {
  readonly skin: Skin;
  readonly bones: Bone[];
  /** The model's bounds as it stands, in the file's own units. */
  readonly bounds = new Box3();
  readonly upright: Matrix4;
  /** Whether parts of it appear and vanish, so that two poses cannot be mixed. */
  readonly snaps: boolean;
  private readonly mixer: AnimationMixer;

  private constructor(
    readonly model: Model,
    private readonly takes: Take[],
    private readonly info: CharacterInfo | null,
    height: number,
  ) {
    const tracks = takes.flatMap((take) => take.clip.tracks);
    const binding = new Binding(
      model,
      tracks.some((track) => track.name.endsWith(".morphTargetInfluences")),
    );
    const tinted = new Set<Object3D>(
      info?.tintNodes.flatMap((node) => [model.nodes[node], ...model.nodes[node].children]),
    );
    const palette = new Palette();
    const adapt = (geometry: BufferGeometry, mesh: SingleMesh): void => {
      palette.paint(geometry, mesh);
      const isTinted = tinted.has(mesh) || model.materialIndex(mesh.material) === (info ? info.tintMaterial : 0);
      const traits = floats(undefined, geometry.attributes.position.count, 2, model.meshes.indexOf(mesh) + 1);
      for (let vertex = 0; vertex < traits.count; vertex++) traits.setX(vertex, Number(isTinted));
      binding.bind(geometry.setAttribute("traits", traits), mesh);
    };
    const parts = mergeByMaterial(model.meshes, adapt, false, palette.materialOf);
    const names = new Set(model.meshes.map((mesh) => `${mesh.name}.position`));
    const reorders = tracks.some((track) => names.has(track.name));
    this.skin = {
      parts,
      reorders,
      morphs: binding.morphTexture(),
      masks: new NodeMasks(model),
      isFlat: info?.isFlat ?? false,
    };
    this.bones = binding.bones;
    for (const node of [info?.headNode, info?.spineNode].map((index) => model.nodes[index ?? -1])) {
      if (node && !this.bones.some((bone) => bone.node === node)) this.bones.push({ node, bind: new Matrix4() });
    }
    this.snaps = tracks.some(
      (it) => it.name.endsWith(".scale") && it.getInterpolation() === InterpolateDiscrete && it.values.includes(0),
    );
    this.mixer = new AnimationMixer(model.root);
    this.stand();
    for (const mesh of model.meshes) if (mesh.matrixWorld.determinant() !== 0) this.bounds.expandByObject(mesh, true);
    this.upright = this.standUpright(height);
    for (const { geometry } of parts) scaleErrors(geometry, this.upright.getMaxScaleOnAxis());
    for (const take of this.skin.isFlat ? [] : takes) take.drift = this.driftOf(take);
  }

  static async load(info: CharacterInfo | null, height: number, downloads: Downloads): Promise<Rig> {
    const model = info ? await loadModel(info.url, info.hiddenNodes, downloads) : standIn();
    const take = async ({ url, index, cut }: CharacterInfo["clips"][number]): Promise<Take> => {
      const clip = url ? await loadFittedClip(url, model, downloads) : model.clips[index];
      const [from, to] = cut ?? [0, clip.duration];
      return { clip, from, seconds: to - from, returns: !cut && clip.userData.wrap === "pingpong" };
    };
    return new Rig(model, await Promise.all((info?.clips ?? []).map(take)), info, height);
  }

  /** Returns a clip's length, or zero for a clip that the model lacks. */
  seconds(clip: number): number {
    const take = this.takes[clip];
    return take ? take.seconds * (take.returns ? 2 : 1) : 0;
  }

  stand(): void {
    this.strike(this.info?.gaits[IDLE] ?? -1, 0);
  }

  /** Poses the model. For a clip that it lacks, it takes the first pose of its walk, which looks better than the bind pose. */
  strike(clip: number, seconds: number): void {
    this.apply(this.takes[clip] ?? this.takes[this.info?.gaits[WALK] ?? -1], seconds);
  }

  /** Puts the model in the pose that it has when no clip plays. */
  relax(): void {
    this.apply(undefined, 0);
  }

  /** Returns a bone's matrix from the vertices in the file to a figure that stands at the origin, facing +Z. */
  skinning({ node, bind }: Bone, out: Matrix4): Matrix4 {
    return node ? out.multiplyMatrices(this.upright, node.matrixWorld).multiply(bind) : out.identity();
  }

  /** Writes its present pose: each bone's 3 × 4 matrix, row by row. */
  write(out: Float32Array, at: number): void {
    writePose(this.bones, this.upright, out, at);
  }

  private driftOf(take: Take): Vector3 | undefined {
    const middleAt = (seconds: number): Vector3 => {
      this.apply({ ...take, returns: false }, seconds);
      const places = this.bones.flatMap(({ node }) => node?.getWorldPosition(new Vector3()) ?? []);
      return places.reduce((sum, place) => sum.addScaledVector(place, 1 / places.length), new Vector3());
    };
    const [way, height] = [middleAt(take.seconds).sub(middleAt(0)), this.bounds.max.y - this.bounds.min.y];
    const isTravel = Math.hypot(way.x, way.z) > ROOT_MOTION.way * height && -way.y < ROOT_MOTION.fall * height;
    return isTravel ? way.setY(0) : undefined;
  }

  private apply(take: Take | undefined, seconds: number): void {
    this.mixer.stopAllAction();
    this.model.root.position.setScalar(0);
    if (take) {
      const into = take.returns ? take.seconds - Math.abs(take.seconds - seconds) : Math.min(seconds, take.seconds);
      Object.assign(this.mixer.clipAction(take.clip).setLoop(LoopOnce, 1), { clampWhenFinished: true }).play();
      this.mixer.setTime(take.from + into);
      if (take.drift) this.model.root.position.addScaledVector(take.drift, -into / take.seconds);
    }
    this.model.root.updateMatrixWorld(true);
  }

  /** A weapon may hang below the soles of a figure whose skin stands on the origin. */
  private floor(): number {
    const [{ min, max }, skin] = [this.bounds, new Box3()];
    for (const mesh of this.model.meshes) if (mesh instanceof SkinnedMesh) skin.expandByObject(mesh, true);
    return !this.skin.isFlat && Math.abs(skin.min.y) < 0.03 * (max.y - min.y) ? skin.min.y : min.y;
  }

  private standUpright(height: number): Matrix4 {
    const { bounds } = this;
    if (bounds.isEmpty()) return new Matrix4();
    const [scale, facing] = [height / (bounds.max.y - bounds.min.y || 1), this.info?.facing ?? 0];
    // An origin under the model is the artist's own choice of pivot. One off to the side is not.
    const isOverOrigin = bounds.containsPoint(new Vector3(0, bounds.min.y, this.skin.isFlat ? bounds.min.z : 0));
    const feet = (isOverOrigin ? new Vector3() : bounds.getCenter(new Vector3())).setY(this.floor());
    // A cut-out is not turned, but mirrored if need be so that it faces +X.
    const turn = this.skin.isFlat
      ? new Matrix4().makeScale(Math.sin(facing) < -0.01 ? -1 : 1, 1, 1)
      : new Matrix4().makeRotationY(-facing);
    return turn.scale(new Vector3(scale, scale, scale)).multiply(new Matrix4().makeTranslation(feet.negate()));
  }
}

/** What a kind without a model looks like. */
function standIn(): Model {
  const [body, dark] = [new MeshLambertMaterial(), new MeshLambertMaterial({ color: "#3b2f23" })];
  const eyes = [-0.12, 0.12].map((x) => new Mesh(new SphereGeometry(0.06, 6, 4).translate(x, 0.5, 0.32), dark));
  const meshes = [new Mesh(new CapsuleGeometry(0.35, 1.1, 3, 10), body), ...eyes];
  const root = new Group().add(...meshes);
  return { root, meshes, clips: [], nodes: [], materialIndex: (material) => Number(material !== body) };
}
