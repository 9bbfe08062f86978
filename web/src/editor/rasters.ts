import type { RasterKind } from "../generated/editor";
import type { Connection } from "./connection";
import type { Files } from "./files";
import type { Project } from "./project";

type Runs = [number, number[]][];

/** A picture that is painted with a brush. A stroke shows at once, and is sent as what it adds. */
export class Raster {
  readonly channels: number;
  readonly most: number;
  width = 0;
  height = 0;
  shown = new Float32Array();
  /** It is called with the first and the last row and column that have changed, or with none if the size may have. */
  onChange: (bounds?: number[]) => void = () => {};
  private saved = new Uint16Array();
  /** What the present stroke has added to each sample. */
  private readonly stroke = new Map<number, number>();
  private stale: Runs = [];
  private unanswered = 0;
  private heardWhileLoading: Runs | undefined;

  constructor(
    readonly file: string,
    readonly kind: RasterKind,
    private readonly files: Files,
    private readonly project: Project,
  ) {
    [this.channels, this.most] = [kind === "paint" ? 3 : 1, kind === "heights" ? 65_535 : 255];
  }

  async load(): Promise<this> {
    const heard: Runs = [];
    this.heardWhileLoading = heard;
    const numbers = new Uint16Array(
      await (await this.files.fetch("file", { path: this.file, kind: this.kind })).arrayBuffer(),
    );
    if (this.heardWhileLoading !== heard && this.width > 0) return this;
    [this.width, this.height, this.saved, this.heardWhileLoading] = [
      numbers[0],
      numbers[1],
      numbers.subarray(2),
      undefined,
    ];
    for (const [start, values] of heard) this.saved.set(values, start);
    [this.shown, this.stale] = [Float32Array.from(this.saved), []];
    this.stroke.clear();
    this.onChange();
    return this;
  }

  hear(runs: Runs): void {
    if (runs.length === 0) this.load().catch(() => {});
    for (const run of runs) (this.heardWhileLoading ?? this.stale).push(run);
    if (this.heardWhileLoading) return;
    for (const [start, values] of runs) this.saved.set(values, start);
    this.catchUp();
  }

  /** Returns a sample as it was before the present stroke. */
  before(at: number): number {
    return this.shown[at] - (this.stroke.get(at) ?? 0);
  }

  set(at: number, value: number): void {
    const before = this.before(at);
    this.shown[at] = Math.min(Math.max(value, 0), this.most);
    this.stroke.set(at, this.shown[at] - before);
  }

  /** Takes back all of the present stroke. */
  cancel(): void {
    const runs = this.takeStroke();
    for (const run of runs) this.stale.push(run);
    this.catchUp();
  }

  async finish(label: string): Promise<void> {
    const runs = this.takeStroke();
    this.unanswered++;
    const hasChanged = runs.some(([, changes]) => changes.some(Boolean));
    await this.project.edit(label, hasChanged ? [{ type: "stroke", file: this.file, kind: this.kind, runs }] : []);
    this.unanswered--;
    for (const run of runs) this.stale.push(run);
    this.catchUp();
  }

  private takeStroke(): Runs {
    const runs: Runs = [];
    for (const at of Uint32Array.from(this.stroke.keys()).sort()) {
      const [last, change] = [runs.at(-1), Math.round(this.stroke.get(at) ?? 0)];
      if (last && last[0] + last[1].length === at) last[1].push(change);
      else runs.push([at, [change]]);
    }
    this.stroke.clear();
    return runs;
  }

  /** It waits for this page's own strokes to be answered, since those are shown already. */
  private catchUp(): void {
    if (this.unanswered > 0 || this.stale.length === 0) return;
    const bounds = [this.height, 0, this.width, 0];
    for (const [start, { length }] of this.stale.splice(0)) {
      for (let at = start; at < start + length; at++) this.shown[at] = this.saved[at] + (this.stroke.get(at) ?? 0);
      const [first, last] = [start, start + length - 1].map((at) => Math.floor(at / this.channels));
      const rows = [first, last].map((pixel) => Math.floor(pixel / this.width));
      const columns = rows[0] === rows[1] ? [first % this.width, last % this.width] : [0, this.width - 1];
      bounds.splice(
        0,
        4,
        Math.min(bounds[0], rows[0]),
        Math.max(bounds[1], rows[1]),
        Math.min(bounds[2], columns[0]),
        Math.max(bounds[3], columns[1]),
      );
    }
    this.onChange(bounds);
  }
}

export class Rasters {
  private readonly open = new Map<string, { raster: Raster; loaded: Promise<Raster> }>();

  constructor(
    connection: Connection,
    private readonly files: Files,
    private readonly project: Project,
  ) {
    connection.listen((message) => {
      if (message.type === "painted") this.open.get(message.file)?.raster.hear(message.runs);
      if (message.type === "welcome") for (const { raster } of this.open.values()) raster.hear([]);
    });
  }

  get(file: string, kind: RasterKind): Promise<Raster> {
    const known = this.open.get(file);
    if (known?.raster.kind === kind) return known.loaded;
    const raster = new Raster(file, kind, this.files, this.project);
    const loaded = raster.load();
    this.open.set(file, { raster, loaded });
    loaded.catch(() => this.open.delete(file));
    return loaded;
  }
}
