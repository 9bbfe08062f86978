import { CanvasTexture, Mesh, PlaneGeometry, ShaderMaterial } from "three";
import { FLOATS_PER_INSTANCE, Instances } from "./instances";
import { Nearest } from "./nearest";

/** The atlas of names. */
const COLUMNS = 3;
const ROWS = 21;
const SLOT_WIDTH = 340;
const SLOT_HEIGHT = 48;
const MOST_LABELS = 32;
const LABEL_METRES = 70;
/** Uploading the atlas is the costly part, so new names wait for a turn. */
const PAINT_INTERVAL_MS = 250;

/** `label` is its slot among the labels, or -1. */
export interface Named {
  name: string;
  label: number;
}

const VERTEX_SHADER = `
attribute vec4 place, look; // look: column, row
varying vec2 inAtlas;
void main() {
  vec4 centre = modelViewMatrix * vec4(place.xyz, 1.0);
  // A label shrinks with distance, but only so far that it can still be read.
  float screen = -centre.z * 1.92 / projectionMatrix[1].y;
  float height = screen * clamp(0.3 / screen, 0.032, 0.05);
  centre.xy += vec2(position.x * ${SLOT_WIDTH}.0 / ${SLOT_HEIGHT}.0, position.y + 0.7) * height;
  gl_Position = projectionMatrix * centre;
  inAtlas = (look.xy + vec2(uv.x, 1.0 - uv.y)) / vec2(${COLUMNS}.0, ${ROWS}.0);
}`;

const FRAGMENT_SHADER = `
uniform sampler2D atlas;
varying vec2 inAtlas;
void main() {
  gl_FragColor = texture2D(atlas, inAtlas, -0.5);
}`;

/** The names over the nearest heads, in one draw call. The browser draws the text, so every writing system works. */
export class Labels {
  readonly mesh: Mesh;
  readonly nearest = new Nearest(MOST_LABELS, LABEL_METRES);
  private readonly instances = new Instances([new PlaneGeometry()], MOST_LABELS);
  private readonly canvas = Object.assign(document.createElement("canvas"), {
    width: COLUMNS * SLOT_WIDTH,
    height: ROWS * SLOT_HEIGHT,
  });
  private readonly texture = Object.assign(new CanvasTexture(this.canvas), { flipY: false });
  private readonly owners: (Named | undefined)[] = Array.from({ length: COLUMNS * ROWS }, () => undefined);
  private readonly lastShown = new Uint32Array(COLUMNS * ROWS);
  private frame = 1;
  private mayPaint = true;
  private hasPainted = false;

  constructor() {
    const uniforms = { atlas: { value: this.texture } };
    const material = new ShaderMaterial({
      uniforms,
      vertexShader: VERTEX_SHADER,
      fragmentShader: FRAGMENT_SHADER,
      transparent: true,
      depthWrite: false,
    });
    this.mesh = Object.assign(new Mesh(this.instances.geometries[0], material), { frustumCulled: false });
  }

  rename(named: Named, name: string): void {
    if (name === named.name) return;
    if (named.label >= 0) this.owners[named.label] = undefined;
    named.name = name;
    named.label = -1;
  }

  /** Adds a label. The position of the feet is in `places` at `at`. */
  add(named: Named, places: Float32Array, at: number, character: { height: number }): void {
    if (!named.name || !this.nearest.admit()) return;
    if (named.label < 0 && this.mayPaint) this.paint(named, named.name);
    if (named.label < 0) return;
    this.lastShown[named.label] = this.frame;
    const out = this.instances.numbers;
    const first = this.instances.count++ * FLOATS_PER_INSTANCE;
    out[first] = places[at];
    out[first + 1] = places[at + 1] + character.height * 1.04;
    out[first + 2] = places[at + 2];
    out[first + 4] = named.label % COLUMNS;
    out[first + 5] = Math.floor(named.label / COLUMNS);
  }

  commit(): void {
    this.mesh.visible = this.instances.count > 0;
    this.instances.commit();
    this.nearest.endFrame();
    this.frame++;
    if (!this.hasPainted) return;
    this.texture.needsUpdate = true;
    this.hasPainted = false;
    this.mayPaint = false;
    setTimeout(this.allowPainting, PAINT_INTERVAL_MS);
  }

  private readonly allowPainting = (): void => {
    this.mayPaint = true;
  };

  /** Paints a name into the atlas, in the slot that has gone longest unseen. */
  private paint(named: Named, name: string): void {
    const pen = this.canvas.getContext("2d", { willReadFrequently: true });
    if (!pen) return;
    const slot = this.lastShown.indexOf(Math.min(...this.lastShown));
    const evicted = this.owners[slot];
    if (evicted) evicted.label = -1;
    this.owners[slot] = named;
    named.label = slot;
    this.hasPainted = true;

    pen.save();
    pen.translate(((slot % COLUMNS) + 0.5) * SLOT_WIDTH, (Math.floor(slot / COLUMNS) + 0.5) * SLOT_HEIGHT);
    pen.clearRect(-SLOT_WIDTH / 2, -SLOT_HEIGHT / 2, SLOT_WIDTH, SLOT_HEIGHT);
    Object.assign(pen, {
      font: `700 27px ${getComputedStyle(document.body).fontFamily}`,
      textAlign: "center",
      textBaseline: "middle",
    });
    const width = Math.min(pen.measureText(name).width, SLOT_WIDTH - 36);
    pen.beginPath();
    pen.roundRect(-width / 2 - 14, 4 - SLOT_HEIGHT / 2, width + 28, SLOT_HEIGHT - 8, 20);
    // Stacked accents would otherwise spill into other people's names.
    pen.clip();
    pen.fillStyle = "rgb(30 26 20 / 60%)";
    pen.fill();
    pen.fillStyle = "white";
    pen.fillText(name, 0, 1, width);
    pen.restore();
  }
}
