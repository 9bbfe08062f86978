import { BoxGeometry, Color, Group, Mesh, MeshBasicMaterial, MeshLambertMaterial } from "three";
import type { Downloads } from "../downloads";
import type { Placer } from "../placer";
import type { KindInfo } from "../scene";
import { loadStillModel } from "./still-model";

const [FITS, BLOCKED] = [new Color("#3fdc6a"), new Color("#ff3b2e")];
const FOOTPRINT_METRES = 0.04;
const GLOW = 0.3;

/** The see-through copy of what the player is placing, on a patch the size of its footprint. */
export class Ghost {
  readonly group = new Group();
  private readonly patch = new Mesh(new BoxGeometry(), new MeshBasicMaterial({ transparent: true, opacity: 0.55 }));
  private readonly models = new Map<number, Group>();
  private readonly glow = new Color();

  constructor(
    private readonly kinds: KindInfo[],
    private readonly downloads: Downloads,
  ) {
    this.group.add(this.patch).visible = false;
  }

  follow({ placing: { value: placing }, position, yaw, fits }: Placer): void {
    this.group.visible = placing !== undefined && position !== undefined;
    if (!placing || !position) return;
    if (!this.models.has(placing.kind)) this.load(placing.kind).catch(console.error);
    for (const [kind, model] of this.models) model.visible = kind === placing.kind;
    this.group.position.set(...position);
    this.group.rotation.y = (yaw * Math.PI) / 180;
    this.patch.scale.set(placing.size[0], 2 * FOOTPRINT_METRES, placing.size[2]);
    this.glow.copy(this.patch.material.color.copy(fits.value ? FITS : BLOCKED)).multiplyScalar(GLOW);
  }

  private async load(kind: number): Promise<void> {
    const holder = new Group();
    this.models.set(kind, holder);
    this.group.add(holder);
    const model = await loadStillModel(this.kinds[kind], this.downloads);
    for (const { material } of model.children as Mesh[]) {
      Object.assign(material, { transparent: true, opacity: 0.8 });
      if (material instanceof MeshLambertMaterial) material.emissive = this.glow;
    }
    holder.add(model);
  }
}
