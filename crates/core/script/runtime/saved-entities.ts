/**
 * Keeps the entities of saved kinds in a document of their instance. Each change is written in the transaction of the handler
 * that makes it, so a purchase and what it has bought are saved together.
 */
import { Entity, watchers } from "./entity";
import type { EntityInfo } from "./generated/calls";
import { ownKey } from "./instance";
import { ask, catalogue, KIND_NAMES } from "./native";
import { onUndo } from "./promises";
import { TEXTS, type Texts } from "./shapes";
import { every } from "./timers";
import type { Point } from "./ui-events";
import { SharedDocument } from "./update";

/** What moves by itself is saved this often. */
const SWEEP_SECONDS = 2;

/** Every later version must read this. A key is absent while it is as the kind has it. */
interface Saved {
  kind: string;
  at: Point;
  rotation: Point;
  name?: string;
  tags?: string[];
  scale?: Point;
  tint?: string | null;
  label?: string | null;
  prompt?: string | null;
  isVisible?: boolean;
  isSolid?: boolean;
  health?: EntityInfo["health"];
  fields?: Record<string, number | string | boolean>;
}

const LOOKS = ["scale", "tint", "label", "prompt", "isVisible", "isSolid", "health"] as const;

const byId = new Map<string, Entity>();
/** Those that may have moved since they were last saved. */
const restless = new Set<Entity>();
/** How a new entity of each kind is. */
const defaults = new Map<string, EntityInfo>();
let document: SharedDocument | undefined;

/** Throws if this instance cannot save. */
export function openSaved(): SharedDocument {
  if (!document) {
    document = new SharedDocument(ownKey("entities"), TEXTS, "saved entities");
    every(SWEEP_SECONDS, sweep);
  }
  return document;
}

/** Call for an entity that has just been spawned. */
export function startSaving(entity: Entity): void {
  adopt(entity, Math.floor(Math.random() * 2 ** 52).toString(36));
  save(entity);
}

export function restoreAll(): void {
  for (const id of Object.keys(saved())) reconcile(id);
}

export function sweep(): void {
  for (const entity of restless) {
    const isStill = !save(entity) && catalogue.kinds[entity.kindIndex].isFixture && !entity.parent;
    if (isStill) restless.delete(entity);
  }
}

watchers.changed = (entity) => {
  restless.add(entity);
  save(entity);
};

watchers.gone = (entity) => {
  const id = entity.savedId as string;
  disown(entity);
  write(id, "");
};

function saved(): Texts["all"] {
  return (openSaved().data as Texts).all;
}

function adopt(entity: Entity, id: string): void {
  if (!defaults.has(entity.kind)) defaults.set(entity.kind, ask({ entityInfo: entity.live() }));
  entity.savedId = id;
  byId.set(id, entity);
  if (!catalogue.kinds[entity.kindIndex].isFixture) restless.add(entity);
}

function disown(entity: Entity): void {
  byId.delete(entity.savedId as string);
  restless.delete(entity);
  entity.savedId = undefined;
}

/** Returns whether it had changed. */
function save(entity: Entity): boolean {
  const [id, json] = [entity.savedId as string, describe(entity)];
  const hasChanged = saved()[id] !== json;
  if (hasChanged) write(id, json);
  return hasChanged;
}

/** An empty text removes the entity. */
function write(id: string, json: string): void {
  onUndo(() => reconcile(id));
  openSaved().update((data: Texts) => {
    if (json) data.all[id] = json;
    else delete data.all[id];
  });
}

function describe(entity: Entity): string {
  const [facts, usual] = [ask<EntityInfo>({ entityInfo: entity.live() }), defaults.get(entity.kind) as EntityInfo];
  const rounded = (point: Point): Point => point.map((part) => Math.round(part * 1000) / 1000) as never;
  const changed = LOOKS.filter((key) => JSON.stringify(facts[key]) !== JSON.stringify(usual[key]));
  const record: Saved = {
    kind: entity.kind,
    at: rounded(entity.position),
    rotation: rounded(facts.rotation),
    name: entity.name || undefined,
    tags: entity.ownTags.length > 0 ? entity.ownTags : undefined,
    ...Object.fromEntries(changed.map((key) => [key, facts[key]])),
    fields: catalogue.kinds[entity.kindIndex].fields.length > 0 ? { ...entity.fields } : undefined,
  };
  return JSON.stringify(record);
}

/** Makes the map agree with the document. An entity that the world can no longer make stays in the document, for a later version. */
function reconcile(id: string): void {
  const [json, present] = [saved()[id], byId.get(id)];
  if (present && json === describe(present)) return;
  const record: Saved | undefined = json ? JSON.parse(json) : undefined;
  if (present) disown(present);
  if (!record) {
    present?.remove();
    return;
  }
  const entity = present ?? attempt(() => respawn(record));
  if (!entity) return;
  adopt(entity, id);
  entity.savedId = undefined;
  if (present) attempt(() => entity.teleport(record.at));
  apply(entity, record);
  entity.savedId = id;
}

function respawn({ kind: name, at, rotation, name: own = "", tags = [] }: Saved): Entity | undefined {
  const kind = KIND_NAMES.findIndex((other) => other.toLowerCase() === name.toLowerCase());
  if (!catalogue.kinds[kind]?.isSaved) return undefined;
  const spawn = {
    kind,
    place: { at },
    name: own,
    tags,
    radius: 0,
    yaw: rotation[1] % 360,
    audience: "everyone",
  } as const;
  return Object.assign(new Entity(ask({ spawn }), kind), { ownTags: tags });
}

function apply(entity: Entity, record: Saved): void {
  const facts = ask<EntityInfo>({ entityInfo: entity.live() });
  const wanted = { ...defaults.get(entity.kind), ...record };
  for (const key of [...LOOKS, "rotation"] as const) {
    if (JSON.stringify(wanted[key]) === JSON.stringify(facts[key])) continue;
    const change =
      key === "health" ? { maxHealth: wanted.health?.most, health: wanted.health?.left } : { [key]: wanted[key] };
    attempt(() => Object.assign(entity, change));
  }
  for (const [name, value] of Object.entries(record.fields ?? {}))
    attempt(() => Object.assign(entity.fields, { [name]: value }));
}

/** A kind may have lost a field or its tint since an entity was saved, or the map may have shrunk. */
function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
