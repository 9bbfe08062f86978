import { Color, Euler, Matrix4, SRGBColorSpace, Vector3 } from "three";
import { clamp, turnBetween } from "../angles";
import { AIM_PITCH, AIM_YAW, DRIFT, FIXED, GAIT, GAITS, type Looks, RATE, SEATED, YAW } from "../figures";
import type { Character, Limb } from "./bake";
import { FLOATS_PER_BONE } from "./binding";
import type { Outfit } from "./character-batch";
import { Performance } from "./performance";
import { addClip, carry } from "./poses";

const FADE_SECONDS = 0.18;
/** How quickly the drawn body and head follow the true ones, per second. */
const TURN_RATE = 14;
const NECK_LIMIT = 1.3;
const GOLDEN_RATIO = 0.618034;
const JUMP = GAITS.indexOf("jump");
const WALK = GAITS.indexOf("walk");
const RUN = GAITS.indexOf("run");

const headTurn = new Matrix4();
const headAngles = new Euler(0, 0, 0, "YXZ");
const neck = new Vector3();
const share = { phase: 0.5, weight: 0.5 };

/** The animation of one entity: a weight and a phase for each gait, so that any change mid-fade stays smooth. */
export class Actor {
  readonly tint = new Color();
  /** The revision of the looks that this actor was last given. */
  revision = -1;
  outfits: Outfit[] = [];
  isHurt = false;
  healthShare = 1;
  /** Its row among the character's masks of hidden nodes. */
  mask = 0;
  /** How far the top of its head, or of its hat, is drawn above its position. */
  height = 0.5;
  /** How far the actor has spun and bobbed. A kind that spins also bobs. */
  spun = 0;
  bob = 0;
  /** NaN until the actor has first been advanced. */
  yaw = Number.NaN;
  /** Its slot among the labels, if it has one. */
  label = -1;
  name = "";
  private performance: Performance | undefined;
  private began = -1;
  private headYaw = 0;
  private headPitch = 0;
  private gait = 0;
  private readonly weights = new Float32Array(GAITS.length);
  /** The phase of each gait's clip, from 0 to 1. */
  private readonly phases: Float32Array;

  constructor(
    readonly id: number,
    private readonly character: Character,
  ) {
    this.phases = new Float32Array(GAITS.length).fill((id * GOLDEN_RATIO) % 1);
  }

  /** Whether a clip that a script or a seat plays poses its legs. */
  get isPerforming(): boolean {
    return this.performance !== undefined && !this.performance.info.isUpperBody;
  }

  /** Without a tint, it gets a colour of its own. A player's comes from their name, so that it is the same in every map. */
  change({ tint, health, performance, hiddenNodes }: Looks, outfits: Outfit[], playerName: string | undefined): void {
    this.mask = hiddenNodes.length > 0 ? (this.character.skin.masks?.rowFor(hiddenNodes) ?? 0) : 0;
    const letters = [...(playerName ?? "")].map((letter) => letter.codePointAt(0) ?? 0);
    if (tint === undefined)
      ownColour(this.tint, playerName ? letters.reduce((sum, it) => (sum * 31 + it) % 9973) : this.id);
    else this.tint.setHex(tint);
    this.outfits = outfits;
    this.healthShare = health ? health.left / health.most : 1;
    this.isHurt = this.healthShare > 0 && this.healthShare < 1;
    if (
      performance &&
      (performance.began !== this.began || (this.performance && performance.clip !== this.performance.info.clip))
    ) {
      this.performance = new Performance(performance, this.character);
    } else if (!performance && this.performance) this.performance.isOver = true;
    this.began = performance?.began ?? -1;
  }

  /** `row` is where this entity's figure starts in `numbers`. */
  advance(numbers: Float64Array, row: number, time: { seconds: number }): void {
    const { weights, phases } = this;
    const { gaits, spin, height, snaps } = this.character;
    const isNew = Number.isNaN(this.yaw);
    const gait = numbers[row + GAIT];
    if (gait === JUMP && this.gait !== JUMP) phases[JUMP] = 0;
    this.gait = gait;

    const phase = phases[gait] + (numbers[row + RATE] * time.seconds) / gaits[gait].seconds;
    phases[gait] = gait === JUMP ? Math.min(phase, 1) : phase - Math.floor(phase);
    // Walking and running share a phase, since the legs would otherwise cross as one fades into the other.
    if (gait === WALK || gait === RUN) phases[WALK + RUN - gait] = phases[gait];
    const gained = isNew || snaps ? 1 : Math.min(weights[gait] + time.seconds / FADE_SECONDS, 1);
    const kept = weights[gait] < 1 ? (1 - gained) / (1 - weights[gait]) : 0;
    for (let other = 0; other < weights.length; other++)
      weights[other] = other === gait ? gained : weights[other] * kept;

    if (this.performance?.advance(time) === false) this.performance = undefined;
    if (spin !== 0) {
      this.spun += spin * time.seconds;
      this.bob = height * 0.15 * (1 + Math.sin((this.spun / spin) * 2.5 + this.id));
    }

    const turned = isNew ? 1 : 1 - Math.exp(-TURN_RATE * time.seconds);
    if (isNew) this.yaw = 0;
    if (numbers[row + SEATED] + numbers[row + FIXED] > 0) this.yaw = numbers[row + YAW];
    else this.yaw += turnBetween(this.yaw, numbers[row + YAW] + numbers[row + DRIFT]) * turned;
    const headYaw = clamp(turnBetween(this.yaw, numbers[row + YAW] + numbers[row + AIM_YAW]), -NECK_LIMIT, NECK_LIMIT);
    this.headYaw += (headYaw - this.headYaw) * turned;
    this.headPitch += (numbers[row + AIM_PITCH] - this.headPitch) * turned;
  }

  /** The baked row nearest to its pose, which is all that a distant figure needs. */
  nearestRow(): number {
    const clip = this.character.gaits[this.gait];
    return clip.firstRow + Math.round(this.phases[this.gait] * (clip.rows - 1));
  }

  /** Writes its exact pose at `at`: between frames, cross-faded, with the head turned. */
  pose(out: Float32Array, at: number): void {
    const { bones, gaits, head } = this.character;
    out.fill(0, at, at + bones * FLOATS_PER_BONE);
    for (let gait = 0; gait < this.weights.length; gait++) {
      share.phase = this.phases[gait];
      share.weight = this.weights[gait];
      if (share.weight > 0) addClip(out, at, bones, gaits[gait], share);
    }
    this.performance?.apply(out, at);
    if (head && this.healthShare > 0) this.turnHead(out, at, head);
  }

  private turnHead(out: Float32Array, at: number, head: Limb): void {
    const headBones = head.bones;
    carry(out, at, head, neck);
    const turn = headTurn.makeRotationFromEuler(headAngles.set(-this.headPitch, this.headYaw, 0)).elements;
    for (let index = 0; index < headBones.length; index++) {
      for (let column = 0; column < 4; column++) {
        const first = at + headBones[index] * FLOATS_PER_BONE + column;
        // Only the last column is a position, which turns about the neck. The others are directions.
        const pivot = column === 3 ? 1 : 0;
        const x = out[first] - neck.x * pivot;
        const y = out[first + 4] - neck.y * pivot;
        const z = out[first + 8] - neck.z * pivot;
        out[first] = turn[0] * x + turn[4] * y + turn[8] * z + neck.x * pivot;
        out[first + 4] = turn[1] * x + turn[5] * y + turn[9] * z + neck.y * pivot;
        out[first + 8] = turn[2] * x + turn[6] * y + turn[10] * z + neck.z * pivot;
      }
    }
  }
}

/** Numbers that are near each other get colours that are not. */
export function ownColour(out: Color, number: number): Color {
  return out.setHSL((number * GOLDEN_RATIO + 0.5) % 1, 0.55, 0.64, SRGBColorSpace);
}
