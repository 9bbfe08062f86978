import {
  type BufferGeometry,
  DynamicDrawUsage,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
} from "three";

export const FLOATS_PER_INSTANCE = 8;

/** Some vec4 attributes, usually `place` and `look`, for each instance of some geometries. It is refilled every frame. */
export class Instances {
  readonly geometries: InstancedBufferGeometry[];
  readonly numbers: Float32Array;
  count = 0;
  private readonly buffer: InstancedInterleavedBuffer;
  private readonly range = { start: 0, count: 0 };

  constructor(
    sources: BufferGeometry[],
    readonly capacity: number,
    names = ["place", "look"],
  ) {
    this.numbers = new Float32Array(capacity * names.length * 4);
    this.buffer = new InstancedInterleavedBuffer(this.numbers, names.length * 4).setUsage(DynamicDrawUsage);
    const own = names.map((name, at) => [name, new InterleavedBufferAttribute(this.buffer, 4, at * 4)]);
    this.geometries = sources.map(({ index, attributes }) =>
      Object.assign(new InstancedBufferGeometry(), {
        index,
        attributes: { ...attributes, ...Object.fromEntries(own) },
        instanceCount: 0,
      }),
    );
  }

  /** Sends this frame's instances to be drawn, and starts the next frame's. */
  commit(): void {
    for (let index = 0; index < this.geometries.length; index++) this.geometries[index].instanceCount = this.count;
    if (this.count > 0) {
      this.range.count = this.count * this.buffer.stride;
      this.buffer.updateRanges[0] = this.range;
      this.buffer.needsUpdate = true;
    }
    this.count = 0;
  }
}
