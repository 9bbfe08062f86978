import { Group, InstancedBufferAttribute, Matrix4 } from "three";
import type { Downloads } from "../downloads";
import type { Figures } from "../figures";
import type { PlatformInfo } from "../scene";
import { PieceMesh } from "./piece-mesh";
import { loadPieces, shareMaterials } from "./pieces";

export const NUMBERS_PER_PLATFORM = 7;

/** Moving platforms, drawn where the core says that they are. */
export class Platforms {
  readonly group = new Group();

  static async build(infos: PlatformInfo[], downloads: Downloads): Promise<Platforms> {
    const [platforms, materials] = [new Platforms(), new Map()];
    const build = async (info: PlatformInfo): Promise<Group> => {
      const platform = new Group();
      platform.scale.fromArray(info.scale);
      for (const piece of shareMaterials(await loadPieces({ ...info, sway: 0 }, downloads), materials)) {
        const instanceMatrix = new InstancedBufferAttribute(Float32Array.from(new Matrix4().elements), 16);
        platform.add(Object.assign(new PieceMesh(piece).show(1, 1), { instanceMatrix }));
      }
      return platform;
    };
    for (const platform of await Promise.all(infos.map(build))) platforms.group.add(platform);
    return platforms;
  }

  follow({ numbers, start, end, platformsStart }: Figures): void {
    // Until the player is in the map, its time is unknown.
    this.group.visible = end > start;
    for (let index = 0; this.group.visible && index < this.group.children.length; index++) {
      const at = platformsStart + index * NUMBERS_PER_PLATFORM;
      this.group.children[index].position.set(numbers[at], numbers[at + 1], numbers[at + 2]);
      this.group.children[index].quaternion.set(numbers[at + 3], numbers[at + 4], numbers[at + 5], numbers[at + 6]);
    }
  }
}
