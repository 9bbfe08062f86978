/** Works out what is drawn for a thing. */
import { Box3, Color, Euler, MathUtils, Matrix4, Quaternion, Vector3 } from "three";
import type { LightInfo, SignInfo, SurfaceLook } from "../../scene";
import type { Placed } from "../../view/solid-set";
import { SURFACE_COLOURS } from "../../view/surfaces";
import type { Files } from "../files";
import { isTable, numberOr, numbersOr, type Table, tableOr, textOr } from "../format";
import { type Project, START, type Thing } from "../project";
import {
  extentOf,
  FLAT,
  type Ground,
  hasPlace,
  isBox,
  isRegion,
  PATH_KEYS,
  placeKey,
  pointOf,
  positionOf,
  rotationOf,
  SIDE_DEPTH,
  sizeOf,
} from "../things";
import type { Look, Looks } from "./looks";

export const LIST_COLOURS: Record<string, string> = {
  ...{ [START]: "#5ee0a0", light: "#ffd966", spawn: "#ff8f6b", area: "#ffd84d", portal: "#7fd6ff" },
  ...{ ambience: "#c39bff", scatter: "#9be15d", location: "#ff7ab6", platform: "#7fd6ff", prefab: "#7fb2ff" },
};
const MISSING = "#ff3bd4";
const STONE = "#b8ab94";
const UP = new Vector3(0, 1, 0);

export interface Item extends Placed {
  look: Look;
  /** A hidden one can still be clicked. */
  isHidden: boolean;
  /** Whether other things can be put on it. */
  isSurface: boolean;
}

export interface Figure {
  thing: Thing;
  items: Item[];
  lights: LightInfo[];
  sign?: SignInfo;
  /** Pairs of points. */
  lines: Vector3[];
  bounds: Box3;
  /** Whether some look that it needs had not loaded. */
  isWaiting: boolean;
}

export class FigureBuilder {
  constructor(
    private readonly project: Project,
    private readonly files: Files,
    private readonly looks: Looks,
  ) {}

  build(file: string, thing: Thing, ground: Ground): Figure {
    const figure: Figure = { thing, items: [], lights: [], lines: [], bounds: new Box3(), isWaiting: false };
    if (hasPlace(thing)) this.add(figure, file, thing, ground, new Matrix4());
    for (const { look, matrix } of figure.items) figure.bounds.union(look.bounds.clone().applyMatrix4(matrix));
    return figure;
  }

  private add(figure: Figure, file: string, thing: Thing, ground: Ground, frame: Matrix4): void {
    const { list, value } = thing;
    const looks = this.looks;
    const placed = new Matrix4()
      .compose(positionOf(thing, ground), rotationOf(thing), new Vector3(1, 1, 1))
      .premultiply(frame);
    const put = (look: Look, scale: Vector3, colour: string, own: Partial<Item> = {}, offset = new Matrix4()): void => {
      const matrix = placed.clone().multiply(offset).scale(scale);
      figure.items.push({
        look,
        matrix,
        tint: colourOf(colour),
        largestScale: Math.max(...scale),
        isHidden: false,
        isSurface: true,
        ...own,
      });
    };
    const mark = (colour = LIST_COLOURS[list]): void =>
      put(
        looks.marker,
        new Vector3(0.45, 0.6, 0.45),
        colour,
        { isSurface: false },
        new Matrix4().makeTranslation(0, list === "light" ? 0 : 0.3, 0),
      );
    const shine = (light: LightInfo): void => {
      const direction = new Vector3(...light.direction).transformDirection(placed).toArray();
      figure.lights.push({ ...light, at: new Vector3(...light.at).applyMatrix4(placed).toArray(), direction });
    };
    const middle = new Vector3();

    if (isBox(thing)) {
      const { surface, finish, colour } = this.boxLook(file, value);
      const look = looks.box({ surface, finish });
      figure.isWaiting ||= look === looks.plainBox && (surface ?? finish) !== null;
      put(look, sizeOf(thing), colour);
    } else if (list === "prop" || list === "platform") {
      const path = this.files.find(file, value.model);
      const look = path ? looks.model(path) : undefined;
      const scale = new Vector3(...numbersOr(value.scale, [1, 1, 1]));
      if (look?.facts && value.height !== undefined)
        scale.multiplyScalar(numberOr(value.height, 1) / (look.facts.height || 1));
      placed.elements[13] += numberOr(value.lift, 0);
      if (look) put(look, scale, "white");
      else mark(MISSING);
      figure.isWaiting ||= !look;
      look?.bounds.getCenter(middle).multiply(scale);
      for (const light of value.light ? [] : (look?.facts?.lights ?? []))
        shine({
          ...light,
          at: new Vector3(...light.at).multiply(scale).toArray(),
          intensity: light.intensity * scale.x ** 2,
        });
    } else if (list === "ledge") {
      put(
        looks.plainBox,
        new Vector3(numberOr(value.width, 1), 0.2, SIDE_DEPTH),
        textOr(value.colour, STONE),
        {},
        new Matrix4().makeTranslation(0, -0.1, 0),
      );
    } else if (list === "sign") {
      figure.sign = this.signOf(file, thing, placed);
      put(looks.plainBox, new Vector3(...figure.sign.size, 0.1), "white", { isHidden: true, isSurface: false });
    } else if (list === "prefab") {
      const source = this.files.find("", `prefabs/${textOr(value.of)}.toml`);
      for (const member of source ? this.project.doc(source).things.values() : [])
        this.add(figure, source ?? "", member, FLAT, placed);
      if (figure.items.length === 0) mark(source ? undefined : MISSING);
    } else if (list === "spawn" || list === START) {
      const kind = tableOr(tableOr(this.project.world.kinds)[list === START ? "player" : textOr(value.kind)]);
      const [path, height] = [this.files.find("", kind.model), numberOr(kind.height, 1.8)];
      const look = path ? looks.model(path, true) : undefined;
      const size = kind.size === undefined ? undefined : new Vector3(...numbersOr(kind.size, [1, 1, 1]));
      figure.isWaiting ||= path !== undefined && !look;
      if (look) {
        const scale =
          size?.divide(look.bounds.getSize(new Vector3())) ??
          new Vector3().setScalar(height / (look.bounds.max.y - look.bounds.min.y || 1));
        const facing = new Matrix4().makeRotationY(-MathUtils.degToRad(numberOr(kind.facing, look.facts?.facing ?? 0)));
        put(look, scale, "white", { isSurface: false }, facing.setPosition(0, -look.bounds.min.y * scale.y, 0));
      } else if (size)
        put(
          looks.plainBox,
          size,
          textOr(kind.colour, STONE),
          { isSurface: false },
          new Matrix4().makeTranslation(0, size.y / 2, 0),
        );
      else put(looks.capsule, new Vector3().setScalar(height), LIST_COLOURS[list], { isSurface: false });
    } else if (list === "portal")
      put(looks.capsule, new Vector3(3.5, 2.4, 3.5), textOr(value.colour, LIST_COLOURS[list]), { isSurface: false });
    else mark(list === "light" ? textOr(value.colour, LIST_COLOURS[list]) : undefined);

    if (list === "light") shine(lightOf(value, middle));
    else if (isTable(value.light))
      shine(lightOf(value.light, new Vector3(...numbersOr(value.light.offset, middle.toArray()))));
    for (const point of linesOf(thing, ground)) figure.lines.push(point.applyMatrix4(frame));
  }

  private boxLook(file: string, value: Table): Parameters<Looks["box"]>[0] & { colour: string } {
    const preset = isTable(value.surface)
      ? Object.keys(value.surface).find((key) => key in SURFACE_COLOURS)
      : textOr(value.surface);
    const surface = preset && preset in SURFACE_COLOURS ? ({ kind: preset, speed: 0 } as SurfaceLook) : null;
    const [texture, glow] = [this.files.find(file, value.texture), numberOr(value.glow, 0)];
    const opacity = value.visible === false ? 0.25 : numberOr(value.opacity, 1);
    const finish =
      texture || glow > 0 || opacity < 1 ? { texture, glow, opacity, tile: numberOr(value.tile, 2) } : null;
    return {
      surface,
      finish,
      colour: textOr(value.colour, surface ? SURFACE_COLOURS[surface.kind] : texture ? "white" : STONE),
    };
  }

  /** Its picture is a path, for which the caller must find an address. */
  private signOf(file: string, { value }: Thing, placed: Matrix4): SignInfo {
    const { x, y, z } = new Euler().setFromRotationMatrix(placed, "YXZ");
    return {
      ...{ name: "", video: null, link: null, glows: value.glow === true },
      at: new Vector3().setFromMatrixPosition(placed).toArray(),
      rotation: [x, y, z],
      size: numbersOr(value.size, [2, 1]).slice(0, 2) as [number, number],
      text: textOr(value.text, value.video ? "▶" : ""),
      picture: this.files.find(file, value.picture) ?? null,
      colour: textOr(value.colour, "#3b2f23"),
      background: textOr(value.background, "#fff8ea"),
    };
  }
}

const colours = new Map<string, Color>();
const probe = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;

/** Takes any colour that CSS does, with or without its `#`. */
export function colourOf(text: string): Color {
  if (!colours.has(text)) {
    probe.fillStyle = STONE;
    probe.fillStyle = /^([\da-f]{3}){1,2}$/i.test(text) ? `#${text}` : text;
    colours.set(text, new Color(String(probe.fillStyle).startsWith("#") ? String(probe.fillStyle) : STONE));
  }
  return colours.get(text) as Color;
}

function lightOf(value: Table, at: Vector3): LightInfo {
  const outer = MathUtils.degToRad(numberOr(value.angle, 0)) / 2;
  return {
    at: at.toArray(),
    direction: numbersOr(value.direction, [0, -1, 0]) as [number, number, number],
    colour: colourOf(textOr(value.colour, "#ffdcb0")).getStyle(),
    intensity: numberOr(value.intensity, 10),
    range: typeof value.range === "number" ? value.range : null,
    cone: outer > 0 ? [outer * 0.7, outer] : null,
    flicker: 0,
  };
}

/** The outline of its region, and its path. */
function linesOf(thing: Thing, ground: Ground): Vector3[] {
  const [{ value }, points] = [thing, [] as Vector3[]];
  const loop = (corners: Vector3[]): void => {
    for (const [at, corner] of corners.entries())
      points.push(corner.clone(), corners[(at + 1) % corners.length].clone());
  };
  const [centre, { size, radius }] = [pointOf(value[placeKey(thing)], ground), extentOf(thing)];
  if (isRegion(thing) && size[0] + size[1] + radius > 0) {
    const turn = new Quaternion().setFromAxisAngle(UP, MathUtils.degToRad(numberOr(value.turn, 0)));
    const isDraped = numbersOr(value.around, [0, 0]).length === 2 && !ground.isSideView;
    const ring = Array.from({ length: 52 }, (_, at) => {
      const [quarter, angle] = [Math.floor(at / 13), ((at - Math.floor(at / 13)) * Math.PI) / 24];
      const x = ((quarter % 3 === 0 ? 1 : -1) * size[0]) / 2 + radius * Math.cos(angle);
      const z = ((quarter < 2 ? 1 : -1) * size[1]) / 2 + radius * Math.sin(angle);
      const point = (
        ground.isSideView ? new Vector3(x, z + size[1] / 2, 0) : new Vector3(x, 0, z).applyQuaternion(turn)
      ).add(centre);
      return point.setY((isDraped ? ground.heightAt(point.x, point.z) : point.y) + 0.06);
    });
    loop(ring);
    if (typeof value.height === "number" && thing.list !== "scatter")
      loop(ring.map((point) => point.setY(centre.y + numberOr(value.height, 0))));
  }
  const stops = value[PATH_KEYS[thing.list]];
  if (Array.isArray(stops))
    loop([centre, ...stops.map((stop) => pointOf(stop, ground))].map((point) => point.setY(point.y + 0.1)));
  if (thing.list === "light" && value.angle !== undefined) {
    const at = positionOf(thing, ground);
    points.push(at, new Vector3(...numbersOr(value.direction, [0, -1, 0])).setLength(1.5).add(at));
  }
  return points;
}
