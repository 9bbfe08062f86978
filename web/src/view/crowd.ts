import { Frustum, Group, Matrix4, type PerspectiveCamera, Sphere } from "three";
import { type Figures, ID, KIND, PLACE, ROW_LENGTH, X, Y, Z } from "../figures";
import { Actor } from "./actor";
import { type Character, FLOATS_PER_BONE } from "./bake";
import { Batch } from "./batch";
import { FLOATS_PER_INSTANCE } from "./instances";
import { Labels } from "./labels";
import { Nearest } from "./nearest";

/** How many of one kind get an exact pose and a shadow, and how far off. */
const MOST_DETAILED = 96;
const DETAIL_METRES = 60;
/** How many more of one kind are drawn at all. */
const MOST_PLAIN = 8192;
/** A camera nearer to the player's middle than this many heights is inside the avatar. */
const INSIDE_HEIGHTS = 0.55;

interface Troupe {
  character: Character;
  nearest: Nearest;
  exactPoses: Float32Array;
  detailed: Batch;
  plain: Batch;
}

/** Every character in view, and their names. */
export class Crowd {
  readonly group = new Group();
  drawn = 0;
  private readonly troupes: Troupe[];
  private readonly labels = new Labels();
  /** By place in the core's list, after the player's own. */
  private readonly actors: (Actor | undefined)[] = [];
  private readonly frustum = new Frustum();
  private readonly projection = new Matrix4();
  private readonly bounds = new Sphere();
  /** In an object, since a fraction that is passed to a function becomes garbage. */
  private readonly time = { seconds: 0.5 };

  constructor(characters: Character[]) {
    this.troupes = characters.map((character) => {
      const exactPoses = new Float32Array(MOST_DETAILED * character.bones * FLOATS_PER_BONE);
      const detailed = new Batch(character, exactPoses, MOST_DETAILED, true);
      const plain = new Batch(character, character.poses, MOST_PLAIN, false);
      this.group.add(detailed.group, plain.group);
      return { character, nearest: new Nearest(MOST_DETAILED, DETAIL_METRES), exactPoses, detailed, plain };
    });
    this.group.add(this.labels.mesh);
  }

  update(camera: PerspectiveCamera, figures: Figures, seconds: number): void {
    // Instances are relative to the camera, since 32 bits would make them shake far from the origin.
    this.group.position.copy(camera.position);
    this.frustum.setFromProjectionMatrix(
      this.projection.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse),
    );
    this.time.seconds = seconds;
    this.drawn = 0;
    for (let row = figures.start; row < figures.end; row += ROW_LENGTH) this.add(figures, row);
    for (let kind = 0; kind < this.troupes.length; kind++) {
      const { nearest, detailed, plain } = this.troupes[kind];
      detailed.texture.needsUpdate = detailed.instances.count > 0;
      nearest.endFrame();
      detailed.commit();
      plain.commit();
    }
    this.labels.commit();
  }

  private add(figures: Figures, row: number): void {
    const { numbers } = figures;
    const { character, nearest, exactPoses, detailed, plain } = this.troupes[numbers[row + KIND] | 0];
    const place = (numbers[row + PLACE] | 0) + 1;
    let actor = this.actors[place];
    if (actor?.id !== numbers[row + ID]) {
      while (this.actors.length <= place) this.actors.push(undefined);
      actor = new Actor(numbers[row + ID], character);
      this.actors[place] = actor;
    }
    actor.advance(numbers, row, this.time);

    const eye = this.group.position;
    const x = numbers[row + X] - eye.x;
    const y = numbers[row + Y] - eye.y;
    const z = numbers[row + Z] - eye.z;
    const distance = Math.sqrt(x * x + (y + character.height / 2) ** 2 + z * z);
    const isOwn = row === figures.start;
    const { center } = this.bounds;
    center.x = numbers[row + X];
    center.y = numbers[row + Y];
    center.z = numbers[row + Z];
    // Wide enough for a long animal, or a long shadow.
    this.bounds.radius = character.height * 2.5;
    if (distance < character.height * INSIDE_HEIGHTS || !this.frustum.intersectsSphere(this.bounds)) return;

    const isDetailed = (isOwn || distance < nearest.radius) && nearest.admit();
    const { instances } = isDetailed ? detailed : plain;
    if (instances.count === instances.capacity) return;
    if (isDetailed) actor.pose(exactPoses, instances.count * character.bones * FLOATS_PER_BONE);
    const out = instances.numbers;
    const at = instances.count * FLOATS_PER_INSTANCE;
    out[at] = x;
    out[at + 1] = y;
    out[at + 2] = z;
    out[at + 3] = actor.yaw;
    out[at + 4] = actor.tint.r;
    out[at + 5] = actor.tint.g;
    out[at + 6] = actor.tint.b;
    out[at + 7] = isDetailed ? instances.count : actor.nearestRow();
    instances.count++;
    this.drawn++;

    if (isOwn || distance < this.labels.nearest.radius) {
      actor.name ??= figures.nameAt(row);
      this.labels.add(actor, out, at, character);
    }
  }
}
