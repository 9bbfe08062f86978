import { Quaternion, Vector3 } from "three";
import type { Op } from "../generated/editor";
import { Slot } from "../storage";
import type { Editor } from "./editor";
import { stemOf } from "./files";
import { type Table, tableOf, tableOr, textOr } from "./format";
import { START, setOp, type Thing } from "./project";
import { FLAT, hasPlace, positionOf } from "./things";
import { Moving } from "./tools/moving";
import { tidy, transformed } from "./transform";
import { askName } from "./ui/dialogs";

const CLIPBOARD = new Slot("localStorage", "editor clipboard");
/** The lists in which a name may be used only once in a map. */
const UNIQUELY_NAMED = ["prop", "box", "platform", "sign", "area", "portal"];
const GAITS = /idle|walk|run|jump|fall|death|pose/i;
const MOST_BORROWED = 8;
const PREFAB_HOLDS = "A prefab holds only models, boxes, lights, scatters, spawns, areas and portals.";

/** Turns any text into a name that scripts and files can have. */
export function plainName(text: string): string {
  return (
    text
      .trim()
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, "_")
      .replace(/^[_\d]+|_+$/g, "")
      .slice(0, 40) || "thing"
  );
}

export function unusedName(wanted: string, taken: Iterable<string>): string {
  const [known, stem] = [new Set([...taken].map((it) => it.toLowerCase())), wanted.replace(/_\d+$/, "")];
  let name = wanted;
  for (let number = 2; known.has(name.toLowerCase()); number++) name = `${stem}_${number}`;
  return name;
}

/** What can be done to the selection, and the making of prefabs, scripts and kinds. */
export class Commands {
  private clipboard: Thing[] | undefined;

  constructor(private readonly editor: Editor) {}

  /** Adds things to the open file, with new names where theirs are taken, and selects them. */
  add(label: string, things: Pick<Thing, "list" | "value">[], more: Op[] = []): void {
    const { project, selection } = this.editor;
    const [file, format] = [selection.file.value, project.formats.value?.[selection.isInPrefab ? "prefab" : "map"]];
    const fitting = things.filter(({ list }) => format && tableOf(format, list) && list !== START);
    if (fitting.length < things.length) project.fail(PREFAB_HOLDS);
    const names = new Set(this.valuesOf("name"));
    const ops = fitting.map(({ list, value }): Op & { thing: string } => {
      const own = { ...value };
      if (UNIQUELY_NAMED.includes(list) && typeof own.name === "string") {
        const name = unusedName(own.name, names);
        names.add(name);
        own.name = name;
      }
      if (list === "scatter") own.seed ??= Math.floor(Math.random() * 10_000);
      return { type: "add", file, list, thing: project.newId(), value: own };
    });
    void project.edit(label, ops.length > 0 ? [...more, ...ops] : []);
    selection.set(ops.map(({ thing }) => thing));
  }

  remove(label = "Delete"): void {
    const file = this.editor.selection.file.value;
    void this.editor.project.edit(
      label,
      this.selected().map(({ id }) => ({ type: "remove", file, thing: id })),
    );
    this.editor.selection.set([]);
  }

  /** The copies go beside the originals, so that doing it again makes a row. */
  duplicate(): void {
    const [things, { viewport }] = [this.selected(), this.editor];
    const [size, right] = [
      viewport.figures.boundsOf(things).getSize(new Vector3()),
      new Vector3(1, 0, 0).applyEuler(viewport.camera.rotation),
    ];
    const isAlongX = size.x > 2 * size.z || (size.z <= 2 * size.x && Math.abs(right.x) >= Math.abs(right.z));
    // One thing goes edge to edge with its copy, and several stay on the grid.
    const step = (things.length > 1 && this.editor.snapping.grid.value) || 0.01;
    const metres = tidy(Math.ceil((isAlongX ? size.x : size.z) / step - 0.5) * step);
    const move = isAlongX
      ? new Vector3(Math.sign(right.x || 1) * metres, 0, 0)
      : new Vector3(0, 0, Math.sign(right.z || 1) * metres);
    this.add(
      "Duplicate",
      this.regrouped(things).map((thing) => ({
        ...thing,
        value: hasPlace(thing) ? transformed(thing, { move }, viewport.land) : thing.value,
      })),
    );
  }

  copy(): void {
    if (this.selected().length === 0) return;
    this.clipboard = this.relative(this.selected(), this.footOf(this.selected()));
    CLIPBOARD.set(JSON.stringify(this.clipboard));
  }

  /** They go under the pointer, or else in the middle of the view. */
  paste(): void {
    const { viewport, snapping, pointer } = this.editor;
    const things: Thing[] = this.clipboard ?? JSON.parse(CLIPBOARD.get() ?? "[]");
    const hit = viewport.pick(viewport.rayAt(pointer ?? viewport.middle), () => true, true);
    const move = hit?.point ?? viewport.camera.heading.multiplyScalar(10).add(viewport.camera.position);
    move.set(snapping.round(move.x), move.y, viewport.land.isSideView ? 0 : snapping.round(move.z));
    if (viewport.land.isSideView) move.y = snapping.round(move.y);
    if (hit && !hit.thing && !viewport.land.isSideView) move.y = viewport.land.heightAt(move.x, move.z);
    this.add(
      "Paste",
      this.regrouped(things).map((thing) => ({
        ...thing,
        value: hasPlace(thing) ? transformed(thing, { move }, FLAT, viewport.land) : thing.value,
      })),
    );
  }

  setKey(label: string, key: string, value: unknown): void {
    const file = this.editor.selection.file.value;
    void this.editor.project.edit(
      label,
      this.selected()
        .filter(({ list }) => list !== "layer")
        .map(({ id }) => setOp(file, id, [key], value)),
    );
  }

  group(): void {
    this.setKey("Group", "group", unusedName("group", this.valuesOf("group")));
  }

  toggleLock(): void {
    const isLocked = this.selected().every(({ value }) => value.locked === true);
    this.setKey(isLocked ? "Unlock" : "Lock", "locked", isLocked ? null : true);
  }

  /** Turns the selection by a quarter. */
  turn(): void {
    const [moving, axis] = [
      new Moving(this.editor),
      this.editor.viewport.land.isSideView ? new Vector3(0, 0, 1) : new Vector3(0, 1, 0),
    ];
    const pivot = moving.things.length === 1 ? moving.anchor : this.footOf(moving.things);
    moving.show({ pivot, turn: new Quaternion().setFromAxisAngle(axis, Math.PI / 2) }).finish("Turn");
  }

  nudge(right: number, up: number, ahead: number): void {
    const { viewport, snapping } = this.editor;
    const yaw = Math.round(viewport.camera.rotation.y / (Math.PI / 2)) * (Math.PI / 2);
    const way = viewport.land.isSideView
      ? new Vector3(right, up + ahead, 0)
      : new Vector3(right, up, -ahead).applyAxisAngle(new Vector3(0, 1, 0), yaw).round();
    new Moving(this.editor).show({ move: way.multiplyScalar(snapping.grid.value || 0.05) }).finish("Move");
  }

  async saveAsPrefab(): Promise<void> {
    const { project, selection, files, viewport } = this.editor;
    const [map, format] = [selection.file.value, project.formats.value?.prefab];
    const things = this.selected().filter(({ list }) => format && tableOf(format, list));
    if (things.length < this.selected().length) project.fail(`${PREFAB_HOLDS} The rest stays in the map.`);
    const name =
      things.length > 0 &&
      (await askName(
        "Name the prefab",
        textOr(things[0].value.group, "prefab"),
        (it) => !files.find("", `prefabs/${it}.toml`),
      ));
    if (!name) return;
    const [file, foot, id] = [`prefabs/${name}.toml`, this.footOf(things), project.newId()];
    const members = this.relative(things, foot).map(({ list, value: { group, ...value } }): Op => {
      // A name would be used once by each copy, so it becomes a tag.
      if (["prop", "box", "area"].includes(list) && value.name)
        Object.assign(value, { tags: [...((value.tags as string[]) ?? []), value.name], name: undefined });
      return { type: "add", file, list, thing: project.newId(), value };
    });
    const copy = transformed(
      { id, list: "prefab", value: { of: name, at: [0, 0] } },
      { move: foot },
      FLAT,
      viewport.land,
    );
    const removals = things.map(({ id }): Op => ({ type: "remove", file: map, thing: id }));
    void project.edit("Save as prefab", [
      { type: "write", file, before: null, text: "" },
      ...members,
      ...removals,
      { type: "add", file: map, list: "prefab", thing: id, value: copy },
    ]);
    selection.set([id]);
  }

  async newScript(): Promise<void> {
    const { project, selection, files } = this.editor;
    const name = await askName(
      "Name the script",
      stemOf(selection.file.value),
      (it) => !files.find("", `scripts/${it}.ts`),
    );
    const [file, isUnscripted] = [
      `scripts/${name}.ts`,
      !selection.isInPrefab && selection.doc.rest.script === undefined,
    ];
    const text = 'import { map } from "holm";\n\nmap.onJoin((player) => player.toast("Welcome!"));\n';
    const ops: Op[] = [
      { type: "write", file, before: null, text },
      ...(isUnscripted ? [setOp(selection.file.value, null, ["script"], file)] : []),
    ];
    if (name && (await project.edit("New script", ops))) this.editor.script.value = { file };
  }

  /** Returns the kind's name. */
  makeKind(model: string): string {
    const { project } = this.editor;
    const name = unusedName(plainName(stemOf(model)), Object.keys(tableOr(project.world.kinds)));
    void project.edit("Make a kind", [setOp(project.worldFile, null, ["kinds", name], { model })]);
    return name;
  }

  /** Keys that named parts of the old model are removed. Its clips are borrowed where possible, since scripts may play them. */
  async makePlayer(model: string): Promise<void> {
    const { project, files } = this.editor;
    const player = tableOr(tableOr(project.world.kinds).player);
    const old = files.find("", player.model);
    const [own, theirs] = await Promise.all(
      [model, old].map(async (it) => (it ? (await files.model(it).catch(() => undefined))?.facts : undefined)),
    );
    const set = (path: string[], value: unknown): Op =>
      setOp(project.worldFile, null, ["kinds", "player", ...path], value);
    const known = new Set([...(own?.clips ?? []), ...Object.keys(tableOr(player.clips))].map((it) => it.toLowerCase()));
    const canBorrow = own?.isHumanoid && theirs?.isHumanoid;
    const borrowed = canBorrow
      ? theirs.clips.filter((clip) => !known.has(clip.toLowerCase()) && !GAITS.test(clip)).slice(0, MOST_BORROWED)
      : [];
    const stale = ["tint", "facing", "head", "upper_body", "animation", "hide", ...(canBorrow ? [] : ["clips"])].filter(
      (key) => key in player,
    );
    const ops = [
      set(["model"], model),
      ...stale.map((key) => set([key], null)),
      ...borrowed.map((of) => set(["clips", of], { model: old, of })),
    ];
    await project.edit("Make it the player", ops);
  }

  private selected(): Thing[] {
    return this.editor.selection.things.value.filter(({ id }) => id !== START);
  }

  private valuesOf(key: string): string[] {
    return [...this.editor.selection.doc.things.values()].flatMap(({ value }) => textOr(value[key]) || []);
  }

  /** The point on the grid under the middle of some things. */
  private footOf(things: Thing[]): Vector3 {
    const { viewport, snapping } = this.editor;
    const [bounds, { land }] = [viewport.figures.boundsOf(things), viewport];
    const foot = things.length === 1 ? positionOf(things[0], land) : bounds.getCenter(new Vector3());
    if (things.length > 1) foot.set(snapping.round(foot.x), 0, snapping.round(foot.z));
    const ground = land.heightAt(foot.x, foot.z);
    return foot.setY(bounds.min.y < ground + 0.5 || bounds.isEmpty() ? ground : bounds.min.y);
  }

  /** Measures things from a point, and names their files from the top of the world, so that they fit any file. */
  private relative(things: Thing[], origin: Vector3): Thing[] {
    const { files, selection, viewport } = this.editor;
    const fromTop = (value: Table): Table =>
      Object.fromEntries(
        Object.entries(value).map(([key, it]) => [
          key,
          (["model", "texture", "picture", "video", "lightmap", "mask"].includes(key) &&
            files.find(selection.file.value, it)) ||
            it,
        ]),
      );
    return things.map((thing) => ({
      ...thing,
      value: fromTop(
        hasPlace(thing) ? transformed(thing, { move: origin.clone().negate() }, viewport.land, FLAT) : thing.value,
      ),
    }));
  }

  private regrouped(things: Thing[]): Thing[] {
    const [taken, renamed] = [new Set(this.valuesOf("group")), new Map<string, string>()];
    for (const group of new Set(things.map(({ value }) => textOr(value.group)).filter(Boolean))) {
      renamed.set(group, unusedName(group, taken));
      taken.add(unusedName(group, taken));
    }
    return things.map(({ value: { locked, ...value }, ...thing }) => ({
      ...thing,
      value: value.group ? { ...value, group: renamed.get(textOr(value.group)) } : value,
    }));
  }
}
