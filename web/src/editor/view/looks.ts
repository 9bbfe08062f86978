import {
  AnimationMixer,
  Box3,
  BoxGeometry,
  CapsuleGeometry,
  Group,
  type Material,
  MeshBasicMaterial,
  OctahedronGeometry,
} from "three";
import { Downloads } from "../../downloads";
import type { FinishInfo, PropLook, SurfaceLook } from "../../scene";
import type { Detail } from "../../view/detail";
import { finishedPiece, type Piece, plainPiece, propPieces, shareMaterials } from "../../view/pieces";
import { SolidSet } from "../../view/solid-set";
import type { ViewCone } from "../../view/view-cone";
import type { Files, ModelFacts } from "../files";

const STILL = { sway: 0, castsShadow: true, clips: [] } as unknown as PropLook;

/** One model or shape, with all its copies. */
export interface Look {
  pieces: Piece[];
  bounds: Box3;
  set: SolidSet;
  facts?: ModelFacts;
}

export interface BoxLook {
  surface: SurfaceLook | null;
  finish: (Omit<FinishInfo, "texture"> & { texture: string | undefined }) | null;
}

/** Loads each look once. Until one has loaded, or if it cannot be, asking for it gives nothing. */
export class Looks {
  readonly group = new Group();
  readonly all: Look[] = [];
  readonly marker: Look;
  readonly capsule: Look;
  readonly plainBox: Look;
  private readonly known = new Map<string, Look | undefined>();
  private readonly materials = new Map<string, Material>();
  loading = 0;

  constructor(
    private readonly files: Files,
    private readonly cone: ViewCone,
    private readonly detail: Detail,
    private readonly onLoaded: () => void,
  ) {
    const plain = { surface: null, castsShadow: true };
    const material = new MeshBasicMaterial({ toneMapped: false, fog: false });
    this.marker = this.add([{ ...plainPiece(new OctahedronGeometry(0.5), plain), material, castsShadow: false }]);
    this.capsule = this.add([plainPiece(new CapsuleGeometry(0.2, 0.6).translate(0, 0.5, 0), plain)]);
    this.plainBox = this.add([plainPiece(new BoxGeometry(), plain)]);
  }

  model(path: string, isIdling = false): Look | undefined {
    return this.get(`${this.files.version(path)} ${isIdling}`, async () => {
      const { model, facts } = await this.files.model(path);
      if (isIdling && facts.idle !== null) {
        const mixer = new AnimationMixer(model.root);
        mixer.clipAction(model.clips[facts.idle]).play();
        mixer.update(0);
        model.root.updateMatrixWorld(true);
      }
      return { ...this.add(shareMaterials(propPieces(model, model.meshes, STILL), this.materials)), facts };
    });
  }

  box({ surface, finish }: BoxLook): Look {
    if (!surface && !finish) return this.plainBox;
    const load = async (): Promise<Look> => {
      const texture = finish?.texture ? await this.files.url(finish.texture) : null;
      const look = { surface, castsShadow: true, finish: finish && { ...finish, texture } };
      return this.add([await finishedPiece(new BoxGeometry(), look, new Downloads(() => {}))]);
    };
    return (
      this.get(JSON.stringify([surface, finish, finish?.texture && this.files.version(finish.texture)]), load) ??
      this.plainBox
    );
  }

  private get(key: string, load: () => Promise<Look>): Look | undefined {
    if (!this.known.has(key)) {
      this.known.set(key, undefined);
      this.loading++;
      // The list of problems says why one cannot be read.
      const loaded = load().then(
        (look) => void this.known.set(key, look),
        () => {},
      );
      void loaded.then(() => {
        this.loading--;
        this.onLoaded();
      });
    }
    return this.known.get(key);
  }

  private add(pieces: Piece[]): Look {
    const [set, bounds] = [new SolidSet(pieces, null, this.cone, this.detail), new Box3()];
    for (const { geometry } of pieces) if (geometry.boundingBox) bounds.union(geometry.boundingBox);
    this.group.add(set.group);
    this.all.push({ pieces, bounds, set });
    return { pieces, bounds, set };
  }
}
