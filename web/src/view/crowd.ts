import { Frustum, Group, Matrix4, type PerspectiveCamera, Sphere } from "three";
import type { Downloads } from "../downloads";
import {
  FIXED,
  type Figures,
  HIDDEN,
  ID,
  KIND,
  LOOK,
  type Looks,
  PITCH,
  PLACE,
  REVISION,
  ROLL,
  ROW_LENGTH,
  SCALE_X,
  SCALE_Y,
  SCALE_Z,
  SEATED,
  X,
  Y,
  Z,
} from "../figures";
import type { KindInfo, SceneInfo } from "../scene";
import { reportMissingModel } from "../troubles";
import { t } from "../words/words";
import { Actor } from "./actor";
import { bake } from "./bake";
import { Bars } from "./bars";
import { FLOATS_PER_CHARACTER } from "./batch";
import { FLOATS_PER_BONE } from "./binding";
import { CharacterBatch } from "./character-batch";
import type { Detail } from "./detail";
import type { Instances } from "./instances";
import { Labels, type Named } from "./labels";
import { allowedError, MOST_COARSENESS } from "./levels";
import { seat } from "./sitting";

/** A camera nearer to a figure's middle than this many heights is inside it. */
const INSIDE_HEIGHTS = 0.55;
/** How far off a health bar shows, for a figure of 2 m or less. A taller figure's shows from further off. */
const BAR_METRES = 50;
/** Characters are drawn more coarsely to keep them, with their shadows, within this many triangles. */
const MOST_TRIANGLES = { low: 50_000, high: 180_000 };

/** Every character in view, with their names and health. */
export class Crowd {
  readonly group = new Group();
  drawn = 0;
  /** The batch for each kind. It is null while it loads, and for kinds that are rigid. */
  private readonly characterBatches: (CharacterBatch | null | undefined)[];
  private readonly labels = new Labels();
  private readonly bars = new Bars();
  /** The actors by their place in the core's list, after the player's own. */
  private actors: (Actor | undefined)[] = [];
  private readonly frustum = new Frustum();
  private readonly projection = new Matrix4();
  private readonly bounds = new Sphere();
  /** The time is kept in an object, since a fractional number is allocated on the heap when it is passed to a function. */
  private readonly time = { seconds: 0.5 };
  private triangles = 0;
  private coarseness = 1;

  private constructor(
    private readonly info: SceneInfo,
    private readonly downloads: Downloads,
    private readonly detail: Detail,
  ) {
    this.characterBatches = info.kinds.map((kind) => (kind.isRigid ? null : undefined));
    this.group.add(this.bars.mesh, this.labels.mesh);
  }

  static async build(info: SceneInfo, downloads: Downloads, detail: Detail): Promise<Crowd> {
    const crowd = new Crowd(info, downloads, detail);
    await Promise.all(info.expected.map((kind) => crowd.characterBatches[kind] === undefined && crowd.load(kind)));
    return crowd;
  }

  /** Forgets all actors for a new stay in the same map, in which ids start again. */
  forget(): void {
    this.actors = [];
  }

  update(camera: PerspectiveCamera, figures: Figures, seconds: number): void {
    // Instances are relative to the camera, since 32 bits would make them shake far from the origin.
    this.group.position.copy(camera.position);
    this.frustum.setFromProjectionMatrix(
      this.projection.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse),
    );
    this.time.seconds = seconds;
    const load = this.triangles / (this.detail.isHigh ? MOST_TRIANGLES.high : MOST_TRIANGLES.low);
    if (load > 1) this.coarseness = Math.min(this.coarseness * Math.min(load + 0.05, 2), MOST_COARSENESS);
    else if (load < 0.8) this.coarseness = Math.max(this.coarseness * 0.98, 1);
    this.drawn = this.triangles = 0;
    for (let row = figures.start; row < figures.end; row += ROW_LENGTH) {
      const kind = figures.numbers[row + LOOK] | 0;
      const characterBatch = this.characterBatches[kind];
      if (characterBatch) this.add(this.actorAt(figures, row, characterBatch), characterBatch, figures, row);
      else if (characterBatch === undefined) this.load(kind).catch((error) => this.standIn(kind, error));
    }
    const own = this.characterBatches[figures.end > figures.start ? figures.numbers[figures.start + LOOK] | 0 : -1];
    if (own && this.group.children[this.group.children.length - 3] !== own.group) this.bringForward(own);
    for (let kind = 0; kind < this.characterBatches.length; kind++) this.characterBatches[kind]?.commit();
    this.labels.commit();
    this.bars.commit();
  }

  /** Shows the name and the health of an entity that is drawn elsewhere. Call it before `update`. */
  tag(tagged: Named & { wanted: string; healthShare: number; height: number }, feet: Float32Array): void {
    const distance = Math.sqrt(feet[0] ** 2 + feet[2] ** 2);
    this.labels.rename(tagged, tagged.wanted);
    if (distance < this.labels.nearest.radius) this.labels.add(tagged, feet, 0, tagged);
    if (tagged.healthShare > 0 && tagged.healthShare < 1) this.bars.add(feet, 0, tagged.height, tagged.healthShare);
  }

  /** Uses a placeholder for a kind whose model fails to load during play, since its entities must still be seen. */
  private standIn(kind: number, error: unknown): Promise<void> {
    reportMissingModel(error);
    return this.load(kind, { ...this.info.kinds[kind], model: null });
  }

  private async load(kind: number, look = this.info.kinds[kind]): Promise<void> {
    this.characterBatches[kind] = null;
    const { items, side } = this.info;
    const characterBatch = new CharacterBatch(await bake(look, this.downloads), items, this.downloads, side !== null);
    this.characterBatches[kind] = characterBatch;
    this.bringForward(characterBatch);
  }

  /**
   * Moves a batch, the bars and the labels to the end of the group, since transparent things are drawn in the order of adding.
   */
  private bringForward(characterBatch: CharacterBatch): void {
    this.group.add(characterBatch.group, this.bars.mesh, this.labels.mesh);
  }

  private actorAt(figures: Figures, row: number, characterBatch: CharacterBatch): Actor {
    const place = (figures.numbers[row + PLACE] | 0) + 1;
    let actor = this.actors[place];
    if (actor?.id !== figures.numbers[row + ID]) {
      while (this.actors.length <= place) this.actors.push(undefined);
      actor = new Actor(figures.numbers[row + ID], characterBatch.character);
      this.actors[place] = actor;
    }
    if (actor.revision !== figures.numbers[row + REVISION]) this.restyle(actor, figures, row, characterBatch);
    actor.advance(figures.numbers, row, this.time);
    return actor;
  }

  /** It is apart from `actorAt`, since a function that has a closure allocates at every call. */
  private restyle(actor: Actor, figures: Figures, row: number, characterBatch: CharacterBatch): void {
    actor.revision = figures.numbers[row + REVISION];
    const looks = fitted(figures.looksAt(row), this.info.kinds[figures.numbers[row + LOOK]]);
    const isPlayer = this.info.kinds[figures.numbers[row + KIND]].id === "player";
    const outfits = looks.worn.map(([item, node]) => characterBatch.outfit(item, node));
    actor.change(looks, outfits, isPlayer ? figures.nameAt(row) : undefined);
    const name = looks.label ?? figures.nameAt(row);
    this.labels.rename(actor, isPlayer && looks.label === undefined ? name : t(name));
  }

  private add(actor: Actor, characterBatch: CharacterBatch, { numbers, start }: Figures, row: number): void {
    if (numbers[row + HIDDEN] > 0) return;
    const { character, nearest } = characterBatch;
    const height = character.height * numbers[row + SCALE_Y];
    const isSeated = numbers[row + SEATED] > 0;
    const eye = this.group.position;
    const x = numbers[row + X] - eye.x;
    const y = numbers[row + Y] - eye.y + actor.bob;
    const z = numbers[row + Z] - eye.z;
    const distance = Math.sqrt(x * x + (y + height / (isSeated ? 4 : 2)) ** 2 + z * z);
    const { center } = this.bounds;
    center.x = numbers[row + X];
    center.y = numbers[row + Y];
    center.z = numbers[row + Z];
    // The sphere is wide enough for a long animal, or a long shadow.
    this.bounds.radius =
      character.height * Math.max(numbers[row + SCALE_X], numbers[row + SCALE_Y], numbers[row + SCALE_Z]) * 2.5;
    if (distance < height * INSIDE_HEIGHTS || !this.frustum.intersectsSphere(this.bounds)) return;

    const isDetailed = (row === start || distance < nearest.radius) && nearest.admit();
    const allowed =
      row === start ? 0 : allowedError(distance, this.detail.tolerance, this.coarseness) / numbers[row + SCALE_Y];
    const { instances, triangles } = characterBatch.body.batch(isDetailed, allowed);
    if (instances.count === instances.capacity) return;
    this.triangles += triangles;
    const poseAt = characterBatch.posed * character.bones * FLOATS_PER_BONE;
    if (isDetailed) actor.pose(characterBatch.exactPoses, poseAt);
    const out = instances.numbers;
    const at = instances.count * FLOATS_PER_CHARACTER;
    out[at] = x;
    out[at + 1] = y;
    out[at + 2] = z;
    out[at + 3] = actor.yaw + actor.spun;
    out[at + 4] = actor.tint.r;
    out[at + 5] = actor.tint.g;
    out[at + 6] = actor.tint.b;
    out[at + 7] = isDetailed ? characterBatch.posed++ : actor.nearestRow();
    out[at + 8] = numbers[row + SCALE_X];
    out[at + 9] = numbers[row + SCALE_Y];
    out[at + 10] = numbers[row + SCALE_Z];
    out[at + 11] = actor.mask;
    const leans = isSeated || numbers[row + FIXED] > 0;
    out[at + 12] = leans ? numbers[row + PITCH] : 0;
    out[at + 13] = leans ? numbers[row + ROLL] : 0;
    out[at + 14] = out[at + 15] = 0;
    if (isSeated)
      seat(out, at, character, isDetailed && actor.isPerforming ? characterBatch.exactPoses : undefined, poseAt);
    instances.count++;
    this.drawn++;

    let top = character.height;
    for (let index = 0; index < actor.outfits.length; index++) {
      top = Math.max(top, actor.outfits[index].top ?? 0);
      const worn = actor.outfits[index].batch?.(isDetailed, allowed);
      this.triangles += worn?.triangles ?? 0;
      repeat(out, at, worn?.instances);
    }
    actor.height = (top - out[at + 14]) * out[at + 9];
    if (row === start || distance < this.labels.nearest.radius) this.labels.add(actor, out, at, actor);
    if (actor.isHurt && row !== start && distance < BAR_METRES * Math.max(height / 2, 1))
      this.bars.add(out, at, actor.height, actor.healthShare);
  }
}

/** Maps a kind's looks onto an avatar, leaving out whatever the avatar has no clip or bone for. */
function fitted(looks: Looks, { matches }: KindInfo): Looks {
  if (!matches) return looks;
  const clip = matches.clips[looks.performance?.clip ?? -1] ?? -1;
  const worn = looks.worn.map(([item, node]) => [item, node < 0 ? node : matches.nodes[node]]);
  const performance = looks.performance && clip >= 0 ? { ...looks.performance, clip } : undefined;
  const hiddenNodes = looks.hiddenNodes.flatMap((node) => matches.nodes[node] ?? []);
  return {
    ...looks,
    performance,
    hiddenNodes,
    worn: worn.filter((pair): pair is [number, number] => pair[1] !== null),
  };
}

/** Draws an item with the same numbers as its wearer. */
function repeat(wearers: Float32Array, at: number, instances: Instances | undefined): void {
  if (!instances || instances.count === instances.capacity) return;
  const first = instances.count++ * FLOATS_PER_CHARACTER;
  for (let part = 0; part < FLOATS_PER_CHARACTER; part++) instances.numbers[first + part] = wearers[at + part];
}
