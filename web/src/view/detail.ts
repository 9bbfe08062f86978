/** How much of a map is drawn, by the player's settings and by what the device keeps up with. It changes in place. */
export interface Detail {
  readonly isHigh: boolean;
  /** Half the width of the ground that has shadows, in metres. */
  readonly shadowReach: number;
  hasShadows: boolean;
  /** Scales every draw distance that the world gives. */
  reach: number;
  /** Where the fog hides everything. */
  fog: number;
  /** How far a level of detail may stray from its model, for each metre of distance. */
  tolerance: number;
}

/** The `reach` of low quality. `crates/content/world/src/map/weight.rs` has the same number. */
export const LOW_REACH = 0.6;
