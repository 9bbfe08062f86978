import { BoxGeometry, Color, Group, type Material } from "three";
import type { Downloads } from "../downloads";
import type { KindInfo, PlatformInfo, SceneInfo, SolidInfo } from "../scene";
import { reportMissingModel } from "../troubles";
import type { Detail } from "./detail";
import { fittedPieces } from "./fitted-pieces";
import { Variants } from "./hidden-nodes";
import { loadModel } from "./models";
import { boxColour, finishedPiece, loadPropModel, type Piece, propPieces, shareMaterials } from "./pieces";
import { isCraft } from "./rigid-model";
import { unitShape } from "./shapes";
import { SolidSet } from "./solid-set";
import { SURFACE_COLOURS } from "./surfaces";
import type { ViewCone } from "./view-cone";

const STONE = "#b8ab94";
const NO_NODES = { meshes: [], nodes: [] };

/** How a part or a solid kind is drawn. */
export interface SolidLook {
  sets: Variants<SolidSet>;
  /** Scales the look's geometry, which is then raised by `lift`. */
  size: readonly number[];
  lift: number;
  /** It turns about a point this far above its position. */
  pivot: number;
  /** Its tint until a script gives it another. */
  colour: Color;
}

/** Loads the looks of a map's parts and solid kinds. Parts that differ only in size and colour share one set of copies. */
export class SolidLooks {
  readonly group = new Group();
  readonly sets: SolidSet[] = [];
  private parts: SolidLook[] = [];
  /** The look of each kind, or null while it loads. Scenery has none but those of its parts. */
  private readonly kinds: (SolidLook | null | undefined)[];
  private readonly materials = new Map<string, Material>();

  constructor(
    private readonly info: SceneInfo,
    private readonly downloads: Downloads,
    private readonly cone: ViewCone,
    private readonly detail: Detail,
  ) {
    this.kinds = info.kinds.map(({ id }) => (id === "scenery" ? null : undefined));
  }

  async loadExpected(): Promise<void> {
    const { expected, kinds } = this.info;
    const solids = expected.filter((kind) => isSolid(kinds[kind]) && this.kinds[kind] === undefined);
    await Promise.all([this.loadParts(), ...solids.map((kind) => this.loadKind(kind))]);
  }

  /** Returns nothing while a kind's model loads. */
  find(kind: number, part: number): SolidLook | null | undefined {
    if (part >= 0) return this.parts[part];
    if (this.kinds[kind] === undefined) this.loadKind(kind).catch((error) => this.standIn(kind, error));
    return this.kinds[kind];
  }

  private async loadParts(): Promise<void> {
    const { parts } = this.info;
    const keys = parts.map((part) => JSON.stringify({ ...part, scale: null, colour: null, lights: null }));
    const distinct = new Map(keys.map((key, part) => [key, parts[part]]));
    const loads = [...distinct].map(async ([key, part]) => [key, await this.loadPart(part)] as const);
    const sets = new Map(await Promise.all(loads));
    this.parts = parts.map((part, index) => ({
      sets: sets.get(keys[index]) as Variants<SolidSet>,
      size: part.scale,
      lift: 0,
      pivot: 0,
      colour: new Color(part.url ? "white" : boxColour(part)),
    }));
  }

  private async loadPart(part: PlatformInfo): Promise<Variants<SolidSet>> {
    if (!part.url) {
      const piece = await finishedPiece(new BoxGeometry(), part, this.downloads);
      return new Variants(NO_NODES, () => this.addSet([piece], part.drawDistance));
    }
    const model = await loadPropModel(part, this.downloads);
    return new Variants(model, (meshes) =>
      this.addSet(shareMaterials(propPieces(model, meshes, part), this.materials), part.drawDistance),
    );
  }

  private standIn(kind: number, error: unknown): Promise<void> {
    reportMissingModel(error);
    return this.loadKind(kind, { ...this.info.kinds[kind], model: null });
  }

  private async loadKind(index: number, kind = this.info.kinds[index]): Promise<void> {
    this.kinds[index] = null;
    const { shape, size, pivot, surface } = kind.solid ?? cube(kind.height);
    if (kind.model) {
      const model = await loadModel(kind.model.url, kind.model.hiddenNodes, this.downloads);
      const sets = new Variants(model, (meshes) => this.addSet(fittedPieces(model, meshes, kind), null));
      this.kinds[index] = { sets, size: [1, 1, 1], lift: 0, pivot, colour: new Color(STONE) };
    } else {
      const piece = await finishedPiece(
        unitShape({ shape, size }),
        { surface, castsShadow: true, finish: kind.finish },
        this.downloads,
      );
      const sets = new Variants(NO_NODES, () => this.addSet([piece], null));
      const colour = new Color(surface ? SURFACE_COLOURS[surface.kind] : kind.finish?.texture ? "white" : STONE);
      this.kinds[index] = { sets, size, lift: size[1] / 2, pivot, colour };
    }
  }

  private addSet(pieces: Piece[], drawDistance: number | null): SolidSet {
    const set = new SolidSet(pieces, drawDistance, this.cone, this.detail);
    this.sets.push(set);
    this.group.add(set.group);
    return set;
  }
}

/** Whether a kind is drawn in one piece, as parts, solid kinds and bodies are. */
export function isSolid(kind: KindInfo): boolean {
  return kind.isRigid && !isCraft(kind);
}

function cube(side: number): Pick<SolidInfo, "shape" | "size" | "pivot" | "surface"> {
  return { shape: "box", size: [side, side, side], pivot: 0, surface: null };
}
