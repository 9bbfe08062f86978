import {
  type BufferGeometry,
  DynamicDrawUsage,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
} from "three";

export const FLOATS_PER_INSTANCE = 8;

/** Two vec4 attributes, `place` and `look`, for each instance of some geometries. It is refilled every frame. */
export class Instances {
  readonly geometries: InstancedBufferGeometry[];
  readonly numbers: Float32Array;
  count = 0;
  private readonly buffer: InstancedInterleavedBuffer;
  private readonly range = { start: 0, count: 0 };

  constructor(
    sources: BufferGeometry[],
    readonly capacity: number,
  ) {
    this.numbers = new Float32Array(capacity * FLOATS_PER_INSTANCE);
    this.buffer = new InstancedInterleavedBuffer(this.numbers, FLOATS_PER_INSTANCE).setUsage(DynamicDrawUsage);
    const [place, look] = [0, 4].map((offset) => new InterleavedBufferAttribute(this.buffer, 4, offset));
    this.geometries = sources.map(({ index, attributes }) =>
      Object.assign(new InstancedBufferGeometry(), {
        index,
        attributes: { ...attributes, place, look },
        instanceCount: 0,
      }),
    );
  }

  /** Sends this frame's instances to be drawn, and starts the next frame's. */
  commit(): void {
    for (let index = 0; index < this.geometries.length; index++) this.geometries[index].instanceCount = this.count;
    if (this.count > 0) {
      this.range.count = this.count * FLOATS_PER_INSTANCE;
      this.buffer.updateRanges[0] = this.range;
      this.buffer.needsUpdate = true;
    }
    this.count = 0;
  }
}
