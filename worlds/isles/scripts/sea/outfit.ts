// Puts what players have bought on a sloop. It has the best of each upgrade among its sailors, and its owner's looks.
import { type Cancel, type Entity, map, type Player, type Vector } from "holm";
import { isShip } from "./kinds";
import { lightShip } from "./lanterns";
import { LOOKS, UPGRADE_IDS, UPGRADES, type UpgradeId } from "./wares";

const PENNANTS = ["#e0483a", "#f2b632", "#3f8fdd", "#52b35a", "#a565d6", "#f08a3c"];
/** Nothing with health can be made proof against harm, so a sheltered hull is made this many times as strong. */
const SHELTER = 10_000;
const CHAIN_SECONDS = 5;
const BOW: Vector = [0, 1.5, 7.1];
const STERN: Vector = [0, 2.2, -6.8];

const outfits = new WeakMap<Entity, Outfit>();
/** The ships whose rigging is torn by chain shot, and how to mend each. */
const slowed = new WeakMap<Entity, Cancel>();

export class Outfit {
  private levels = UPGRADE_IDS.map(() => 0);
  private finery: Entity[] = [];
  private undoSails: Cancel | undefined;
  private isSheltered = false;
  private maxHealth = UPGRADES.hull.values[0];

  constructor(
    private readonly ship: Entity,
    private readonly owner: Player,
  ) {
    outfits.set(ship, this);
    this.upgradeFor([owner]);
    this.dress();
  }

  /** How much of its hull the ship has left, from 0 to 1. */
  get share(): number {
    return this.ship.health / this.maxHealth;
  }

  valueOf(id: UpgradeId): number {
    return UPGRADES[id].values[this.levels[UPGRADE_IDS.indexOf(id)]];
  }

  upgradeFor(sailors: Player[]): void {
    const bought = [this.owner, ...sailors].map((it) => it.data.upgrades);
    const levels = UPGRADE_IDS.map((id) => Math.max(...bought.map((it) => it[id])));
    if (levels.join() === this.levels.join()) return;
    this.levels = levels;
    this.fitHull();
    this.undoSails?.();
    this.undoSails = this.ship.modifyMovement({ speed: this.valueOf("sails"), acceleration: this.valueOf("sails") });
  }

  dress(): void {
    const { ship, owner } = this;
    const worn = LOOKS.filter(({ sort, id }) => owner.data.worn[sort] === id);
    const pennant = [...owner.account].reduce((sum, it) => sum + it.charCodeAt(0), 0) % PENNANTS.length;
    ship.tint = worn.find((it) => it.sort === "colours")?.colour ?? PENNANTS[pennant];
    this.strip();
    for (const { kind, sort } of worn) {
      if (!kind) continue;
      const piece = map.spawn(kind, ship.position);
      piece.attachTo(ship, { offset: sort === "figurehead" ? BOW : STERN, rotation: [0, 0, 0] });
      this.finery.push(piece);
    }
    lightShip(ship, worn.find((it) => it.sort === "lanterns")?.colour);
  }

  /** Removes what is fixed to the ship, which would otherwise outlast it. */
  strip(): void {
    for (const piece of this.finery.splice(0)) piece.remove();
  }

  shelter(isSheltered: boolean): void {
    if (isSheltered === this.isSheltered) return;
    this.isSheltered = isSheltered;
    this.fitHull();
  }

  /** The ship keeps its share of health. */
  private fitHull(): void {
    const { ship } = this;
    const [share, strength, factor] = [this.share, this.valueOf("hull"), this.isSheltered ? SHELTER : 1];
    ship.maxHealth = this.maxHealth = strength * factor;
    if (!ship.isDead) ship.health = Math.max(Math.round(share * strength), 1) * factor;
  }
}

// A kind's guns cannot be changed, so heavier shot follows each hit with a second one, which is the ship's.
map.onHit((victim, amount, by) => {
  const ship = by?.exists && by.isPlayer() ? by.carrier : undefined;
  const outfit = ship && outfits.get(ship);
  if (!outfit || !victim.exists || victim.isDead) return;
  if (outfit.valueOf("chain") < 1 && isShip(victim)) {
    slowed.get(victim)?.();
    slowed.set(victim, victim.modifyMovement({ speed: outfit.valueOf("chain") }, { seconds: CHAIN_SECONDS }));
  }
  if (outfit.valueOf("guns") > 0) victim.damage(amount * outfit.valueOf("guns"), ship);
});
