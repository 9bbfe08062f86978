/** The page of `holm view`. */
import { Vector3 } from "three";
import { Downloads } from "../downloads";
import { element, isolated, make } from "../hud/element";
import { Rig } from "../view/rig";
import { type Facts, toml } from "./facts";
import { Studio } from "./studio";

const FACINGS = { solid: { "+Z": 0, "+X": 90, "−Z": 180, "−X": -90 }, flat: { right: 90, left: -90 } };
const USUAL_HEIGHT = 1.8;
/** A model whose own height is within these is most likely in metres. */
const LIKELY_METRES = [0.3, 4];
const AT_REST = -1;

const [scrubber, height, skeleton] = ["scrubber", "height", "skeleton"].map(element<HTMLInputElement>);
const [speed, facing] = ["speed", "facing"].map(element<HTMLSelectElement>);

class Viewer {
  private readonly studio: Studio;
  private clip: number;
  private seconds = 0;
  private isPlaying = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  private lastFrame: number | undefined;
  private isWaiting = false;

  constructor(
    private readonly facts: Facts,
    private readonly rig: Rig,
  ) {
    this.clip = facts.gaits.find((clip) => clip !== null) ?? AT_REST;
    this.studio = new Studio(element("view"), rig, () => this.drawSoon());
    const choice = (name: string, clip: number, note: string): HTMLElement => {
      const onchange = (): void => this.change(() => Object.assign(this, { clip, seconds: 0 }));
      return make(
        "label",
        {},
        make("input", { type: "radio", name: "clip", checked: clip === this.clip, onchange }),
        isolated(name),
        make("small", {}, note),
      );
    };
    const clips = facts.clips.map(({ name, seconds }, clip) =>
      choice(name || `Clip ${clip + 1}`, clip, `${seconds.toFixed(2)} s`),
    );
    element("clips").replaceChildren(...clips, choice("None", AT_REST, "at rest"));
    element("play").onclick = () => this.change(() => Object.assign(this, { isPlaying: !this.isPlaying }));
    scrubber.oninput = () =>
      this.change(() => Object.assign(this, { isPlaying: false, seconds: scrubber.valueAsNumber }));
    for (const input of [height, facing, skeleton]) input.oninput = () => this.change(() => {});
    this.change(() => {});
  }

  private change(apply: () => void): void {
    apply();
    const metres = Math.min(Math.max(height.valueAsNumber || USUAL_HEIGHT, 0.1), 50);
    this.studio.fit(metres, Number(facing.value));
    this.studio.skeleton.visible = skeleton.checked;
    scrubber.max = String(this.rig.seconds(this.clip));
    element("play").textContent = this.isPlaying ? "Pause" : "Play";
    element("toml").textContent = toml(this.facts, metres, Number(facing.value), this.clip);
    this.lastFrame = undefined;
    this.drawSoon();
  }

  private drawSoon(): void {
    if (!this.isWaiting) requestAnimationFrame((now) => this.draw(now));
    this.isWaiting = true;
  }

  private draw(now: number): void {
    const length = this.rig.seconds(this.clip);
    this.isWaiting = false;
    if (this.isPlaying && length > 0) {
      this.seconds = (this.seconds + ((now - (this.lastFrame ?? now)) / 1000) * Number(speed.value)) % length;
      this.lastFrame = now;
      this.drawSoon();
    }
    if (this.clip === AT_REST) this.rig.relax();
    else this.rig.strike(this.clip, this.seconds);
    this.studio.draw();
    const rate = this.facts.clips[this.clip]?.frameRate;
    scrubber.valueAsNumber = this.seconds;
    element("time").textContent =
      `${this.seconds.toFixed(2)} s${rate ? `, frame ${Math.floor(this.seconds * rate + 1e-3)}` : ""}`;
  }
}

async function start(): Promise<void> {
  const facts: Facts | { error: string } = await (await fetch("facts")).json();
  if ("error" in facts) throw new Error(facts.error);
  const { name, format, triangles, bytes, isFlat, gaits, hiddenNodes } = facts;
  document.title = name;
  element("name").textContent = name;
  element("summary").textContent =
    `${format}, ${triangles.toLocaleString("en")} triangles, ${Math.ceil(bytes / 1000).toLocaleString("en")} kB as a glb`;
  element("warnings").replaceChildren(
    ...facts.warnings.map((text) => make("li", {}, `${text[0].toUpperCase()}${text.slice(1)}.`)),
  );
  facing.append(
    ...Object.entries(isFlat ? FACINGS.flat : FACINGS.solid).map(([label, value]) => new Option(label, String(value))),
  );

  const clips = facts.clips.map(({ name }, index) => ({ name, index, url: null, cut: null }));
  const unset = { headNode: null, spineNode: null, tintMaterial: null, tintNodes: [] };
  const rig = await Rig.load(
    { url: "model.glb", facing: 0, hiddenNodes, isFlat, clips, gaits, ...unset },
    1,
    new Downloads(() => {}),
  );
  const size = rig.bounds.getSize(new Vector3());
  const [wide, tall, deep] = size.toArray().map((side) => Number((isFlat ? side * 100 : side).toPrecision(3)));
  element("size").textContent = isFlat
    ? `In its file it is ${wide} × ${tall} pixels.`
    : `In its file it is ${wide} wide, ${tall} tall and ${deep} deep.`;
  if (!isFlat && tall >= LIKELY_METRES[0] && tall <= LIKELY_METRES[1]) height.value = tall.toFixed(1);
  new Viewer(facts, rig);
}

element("copy").onclick = () => {
  // Without a clipboard, as over plain HTTP, it is at least selected.
  getSelection()?.selectAllChildren(element("toml"));
  void navigator.clipboard?.writeText(element("toml").textContent ?? "");
};
start().catch((error: Error) => {
  element("name").textContent = "Nothing to show";
  Object.assign(element("failure"), {
    hidden: false,
    textContent: `${error.message}\nFix the file, and reload this page.`,
  });
});
