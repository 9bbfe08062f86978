import type { Core } from "../core/core.js";
import { clamp } from "./angles";
import type { Look } from "./controls/look";
import { CARRIER, type Figures, KIND, SPEED, STATIONS, YAW } from "./figures";
import type { GunsInfo, KindInfo, VehicleInfo } from "./scene";
import type { Point, UiEventOf } from "./ui-events";

/** What scripts and `window.holm` call each station. */
const POSTS = { off: undefined, deck: "deck", driver: "helm", gunner: "guns", passenger: "seat" } as const;
/** The guns' elevation in radians with the camera at rest, and how much of its tilt they follow. */
const ELEVATION = { resting: 0.085, share: 0.55 };
/** Guns are heard as if they were this many times nearer than other things. */
const LOUDNESS = 9;

export type Post = NonNullable<(typeof POSTS)[keyof typeof POSTS]>;

/** What shows a volley or an impact. */
export interface EffectPlayer {
  effect(name: string, at: Point): void;
  sound(name: string, at: Point, carry: number): void;
}

/** The player's post on a carrier, and the guns that they fire from it. */
export class Gunnery {
  post: Post | undefined;
  carrier: KindInfo | undefined;
  carrierYaw = 0;
  carrierSpeed = 0;
  /** Where a volley would leave from, its velocity and its battery. Empty while the player is at no gun. */
  aim: Float64Array = new Float64Array(0);
  private readonly numbers = new Float64Array(7);
  private readonly nothing = new Float64Array(0);
  private readonly loadedAt = [0, 0];

  constructor(
    private readonly core: Core,
    private readonly look: Look,
    private readonly figures: Figures,
  ) {}

  /** Whether the player is at a ship's helm or at guns. */
  get isAtPost(): boolean {
    return (this.post === "helm" && !this.vehicle) || this.post === "guns";
  }

  /** The vehicle that the player is in. A ship is not one. */
  get vehicle(): VehicleInfo | undefined {
    return this.carrier?.vehicle ?? undefined;
  }

  get isDriving(): boolean {
    return this.post === "helm" && this.vehicle !== undefined;
  }

  /** Whether the player is in a chair, or in any of a vehicle's seats. */
  get isSeated(): boolean {
    return this.post === "seat" || this.isDriving;
  }

  get elevation(): number {
    return ELEVATION.resting + this.look.tilt * ELEVATION.share;
  }

  /** How far the guns have reloaded, from 0 just after a volley to 1. */
  get loaded(): number {
    const left = this.loadedAt[this.aim[6] | 0] - performance.now();
    return clamp(1 - left / 1000 / (this.carrier?.guns?.reload ?? 1), 0, 1);
  }

  /** Call this just after the figures have been refreshed. Returns whether the player has changed posts. */
  follow(kinds: KindInfo[]): boolean {
    const { figures, core, post } = this;
    const id = figures.end > figures.start ? figures.numbers[figures.start + CARRIER] : -1;
    const row = id < 0 ? -1 : figures.rowOf(id);
    this.post = row < 0 ? undefined : POSTS[STATIONS[core.station()]];
    this.carrier = row < 0 ? undefined : kinds[figures.numbers[row + KIND]];
    this.carrierYaw = row < 0 ? 0 : figures.numbers[row + YAW];
    this.carrierSpeed = row < 0 ? 0 : figures.numbers[row + SPEED];
    const at = this.isAtPost ? core.aim(this.look.yaw, this.elevation) / Float64Array.BYTES_PER_ELEMENT : 0;
    for (let part = 0; at > 0 && part < this.numbers.length; part++) this.numbers[part] = figures.numbers[at + part];
    this.aim = at > 0 ? this.numbers : this.nothing;
    return post !== this.post;
  }

  fire(): void {
    if (this.aim.length > 0 && this.loaded === 1) this.core.fire(this.look.yaw, this.elevation);
  }

  show(uiEvent: UiEventOf<"volley" | "impact">, guns: GunsInfo, effects: EffectPlayer): void {
    const moment = uiEvent.type === "volley" ? "fire" : uiEvent.on;
    const places =
      uiEvent.type === "volley" ? uiEvent.projectiles.map(([, x, y, z]): Point => [x, y, z]) : [uiEvent.at];
    for (const name of guns.effects[moment]) for (const at of places) effects.effect(name, at);
    for (const name of guns.sounds[moment])
      if (places[0]) effects.sound(name, places[0], moment === "fire" ? LOUDNESS : LOUDNESS / 3);
    this.figures.followMemory();
    if (uiEvent.type === "volley" && uiEvent.by === this.figures.numbers[this.figures.start + CARRIER])
      this.loadedAt[uiEvent.battery] = performance.now() + guns.reload * 1000;
  }
}
