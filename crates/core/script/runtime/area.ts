import type * as api from "holm";
import { boundedVector, optional, options } from "./checks";
import { Entity, entitiesOf, handleOf, kindIndex } from "./entity";
import { assertUnrestrained, Listeners } from "./jobs";
import { ask, catalogue, PLAYER_KIND } from "./native";
import { areaIndices, Located, point } from "./places";
import type { Point } from "./ui-events";

/** Listeners, indexed by entity kind. */
type ByKind = (Listeners<[Entity]> | undefined)[];

class Area extends Located implements api.Area {
  readonly name: string;
  readonly tags: readonly string[];
  readonly entering: ByKind = [];
  readonly leaving: ByKind = [];

  constructor(private readonly index: number) {
    super();
    this.name = catalogue.areas[index].name;
    this.tags = Object.freeze(catalogue.areas[index].tags);
    areaIndices.set(this, index);
  }

  get position(): Point {
    return ask<Point | null>({ movedArea: this.index }) ?? [...catalogue.areas[this.index].position];
  }

  attachTo(entity: api.Entity | undefined, given?: { offset?: Point }): void {
    assertUnrestrained();
    const offset = boundedVector(options(given, "offset").offset ?? [0, 0, 0], "`offset`", 10_000);
    ask({ attachArea: { area: this.index, to: entity ? [handleOf(entity, "what it follows"), offset] : null } });
  }

  contains(place: api.Place): boolean {
    const entity = place instanceof Entity ? place.live() : undefined;
    return ask({ contains: { area: this.index, at: point(place), entity } });
  }

  entities<K extends api.Kind>(kind?: K): api.Of<K>[] {
    return entitiesOf(ask({ inArea: { area: this.index, kind: optional(kind, kindIndex) } }));
  }

  onEnter(kind: unknown, handler?: unknown): api.Cancel {
    return listen(this.entering, kind, handler);
  }

  onLeave(kind: unknown, handler?: unknown): api.Cancel {
    return listen(this.leaving, kind, handler);
  }

  toJSON(): string {
    return `area ${this.name}`;
  }
}

export const areas = catalogue.areas.map((_, index) => new Area(index));

function listen(byKind: ByKind, first: unknown, second: unknown): api.Cancel {
  const [kind, handler] = typeof first === "string" ? [kindIndex(first), second] : [PLAYER_KIND, first];
  byKind[kind] ??= new Listeners();
  return byKind[kind].add(handler as (entity: Entity) => unknown);
}
