import {
  BoxGeometry,
  BufferAttribute,
  type BufferGeometry,
  Color,
  CylinderGeometry,
  Group,
  Mesh,
  MeshLambertMaterial,
  type Object3D,
  TorusGeometry,
} from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import type { VehicleInfo } from "../scene";
import type { Model, SingleMesh } from "./models";

const COLOURS = { tyre: "#26262b", frame: "#41444d", seat: "#33302f", metal: "#d9dade", lamp: "#fff3c4" };
/** The length of the kart for which the measures below are in metres. */
const USUAL_LENGTH = 2.2;

/** Collects a model's meshes. Those with no colour of their own take the entity's tint. */
class Builder {
  readonly root = new Group();
  readonly meshes: SingleMesh[] = [];
  readonly nodes: Object3D[] = [];
  readonly paint = new MeshLambertMaterial();
  private readonly trim = new MeshLambertMaterial({ vertexColors: true });

  add(geometry: BufferGeometry, colour?: string, parent: Object3D = this.root): void {
    if (colour) {
      const [{ count }, rgb] = [geometry.attributes.position, new Color(colour).toArray()];
      const colours = Float32Array.from({ length: count * 3 }, (_, at) => rgb[at % 3]);
      geometry.setAttribute("color", new BufferAttribute(colours, 3));
    }
    const mesh = new Mesh(geometry, colour ? this.trim : this.paint);
    this.meshes.push(mesh);
    parent.add(mesh);
  }

  node(name: string, x: number, y: number, z: number): Object3D {
    const node = Object.assign(new Group(), { name });
    node.position.set(x, y, z);
    this.nodes.push(node);
    this.root.add(node);
    return node;
  }
}

/** A kart's measures. `unit` scales its details, and `floor` is the top of its chassis. */
interface Plan {
  width: number;
  length: number;
  unit: number;
  floor: number;
}

/** Makes the model of a vehicle that has none: a kart on wheels, or on skids between four rotors if it flies. */
export function plainKart([width, , length]: number[], { flies, seats }: VehicleInfo): Model {
  const unit = Math.min(length / USUAL_LENGTH, width / (USUAL_LENGTH * 0.6));
  const plan = { width, length, unit, floor: 0.27 * unit };
  const builder = new Builder();
  addBody(builder, plan);
  for (const seat of seats) addSeat(builder, plan, seat);
  if (seats.length > 0) addSteeringWheel(builder, plan, seats[0]);
  for (const side of [-1, 1]) {
    if (flies) addSkid(builder, plan, side);
    for (const end of [-1, 1]) (flies ? addRotor : addWheel)(builder, plan, side, end);
  }
  const { root, meshes, nodes, paint } = builder;
  root.updateMatrixWorld(true);
  return { root, meshes, nodes, clips: [], materialIndex: (material) => Number(material !== paint) };
}

function rounded(width: number, height: number, length: number): BufferGeometry {
  return new RoundedBoxGeometry(width, height, length, 1, Math.min(width, height, length) * 0.32);
}

function addBody(builder: Builder, { width, length, unit, floor }: Plan): void {
  const [inner, front] = [width - 0.56 * unit, length / 2];
  builder.add(rounded(inner, 0.16 * unit, length * 0.9).translate(0, floor - 0.08 * unit, 0), COLOURS.frame);

  const nose = rounded(inner * 0.86, 0.26 * unit, 0.72 * unit).rotateX(0.2);
  builder.add(nose.translate(0, floor + 0.09 * unit, front - 0.42 * unit));
  const stripe = new BoxGeometry(0.14 * unit, 0.27 * unit, 0.54 * unit).rotateX(0.2);
  builder.add(stripe.translate(0, floor + 0.09 * unit, front - 0.42 * unit), COLOURS.metal);
  builder.add(rounded(width * 0.86, 0.14 * unit, 0.18 * unit).translate(0, floor - 0.07 * unit, front - 0.09 * unit));

  builder.add(rounded(inner * 0.9, 0.28 * unit, 0.44 * unit).translate(0, floor + 0.1 * unit, 0.3 * unit - front));
  const wing = rounded(width * 0.82, 0.06 * unit, 0.28 * unit).rotateX(0.18);
  builder.add(wing.translate(0, floor + 0.48 * unit, 0.15 * unit - front));

  for (const side of [-1, 1]) {
    const pod = rounded(0.28 * unit, 0.24 * unit, length - 1.42 * unit);
    builder.add(pod.translate(side * (inner / 2 + 0.08 * unit), floor, 0));
    const strut = new BoxGeometry(0.04 * unit, 0.3 * unit, 0.1 * unit);
    builder.add(strut.translate(side * inner * 0.32, floor + 0.33 * unit, 0.17 * unit - front), COLOURS.frame);
    const exhaust = new CylinderGeometry(0.055 * unit, 0.055 * unit, 0.16 * unit, 10).rotateX(Math.PI / 2);
    builder.add(exhaust.translate(side * inner * 0.2, floor + 0.07 * unit, 0.06 * unit - front), COLOURS.metal);
    const lamp = new CylinderGeometry(0.06 * unit, 0.06 * unit, 0.08 * unit, 10).rotateX(Math.PI / 2);
    builder.add(lamp.translate(side * inner * 0.26, floor + 0.06 * unit, front - 0.07 * unit), COLOURS.lamp);
  }
}

/** A seat is sized for its rider, so it does not grow with the kart. Its cushion reaches down to the chassis. */
function addSeat(builder: Builder, { unit, floor }: Plan, [x, y, z]: number[]): void {
  const size = Math.min(unit, 1);
  const depth = Math.max(y - floor, 0) + 0.08 * size;
  builder.add(rounded(0.52 * size, depth, 0.5 * size).translate(x, y - depth / 2, z), COLOURS.seat);
  const back = rounded(0.52 * size, 0.5 * size, 0.11 * size).rotateX(-0.2);
  builder.add(back.translate(x, y + 0.17 * size, z - 0.32 * size), COLOURS.seat);
}

function addSteeringWheel(builder: Builder, { unit }: Plan, [x, y, z]: number[]): void {
  const size = Math.min(unit, 1);
  const rim = new TorusGeometry(0.14 * size, 0.025 * size, 6, 14);
  const spoke = new BoxGeometry(0.28 * size, 0.05 * size, 0.03 * size);
  const column = new CylinderGeometry(0.025 * size, 0.025 * size, 0.6 * size, 6).rotateX(Math.PI / 2);
  for (const geometry of [rim, spoke, column.translate(0, 0, 0.3 * size)])
    builder.add(geometry.rotateX(0.7).translate(x, y + 0.36 * size, z + 0.48 * size), COLOURS.tyre);
}

function addWheel(builder: Builder, { width, length, unit }: Plan, side: number, end: number): void {
  const [radius, tread] = end > 0 ? [0.22 * unit, 0.22 * unit] : [0.26 * unit, 0.27 * unit];
  const z = end * (length / 2 - 0.44 * unit);
  const wheel = builder.node("Wheel", (side * (width - tread)) / 2, radius, z);
  const disc = (share: number, thickness: number): BufferGeometry =>
    new CylinderGeometry(radius * share, radius * share, tread * thickness, 16).rotateZ(Math.PI / 2);
  builder.add(disc(1, 0.76), COLOURS.tyre, wheel);
  builder.add(disc(0.88, 1), COLOURS.tyre, wheel);
  builder.add(disc(0.56, 1.04), COLOURS.metal, wheel);
  builder.add(new BoxGeometry(tread * 1.08, radius, radius * 0.22), COLOURS.frame, wheel);
  const axle = new BoxGeometry(width / 2 - tread / 2, 0.06 * unit, 0.06 * unit);
  builder.add(axle.translate((side * (width - tread)) / 4, radius, z), COLOURS.frame);
}

function addSkid(builder: Builder, { width, length, unit }: Plan, side: number): void {
  const x = side * (width / 2 - 0.24 * unit);
  builder.add(rounded(0.08 * unit, 0.07 * unit, length * 0.7).translate(x, 0.035 * unit, 0), COLOURS.metal);
  for (const end of [-1, 1]) {
    const leg = new BoxGeometry(0.05 * unit, 0.2 * unit, 0.05 * unit);
    builder.add(leg.translate(x, 0.13 * unit, end * (length / 2 - 0.8 * unit)), COLOURS.frame);
  }
}

function addRotor(builder: Builder, { width, length, unit, floor }: Plan, side: number, end: number): void {
  const radius = 0.38 * unit;
  const [x, y, z] = [side * (width / 2 + 0.14 * unit), floor + 0.12 * unit, end * (length / 2 - 0.36 * unit)];
  builder.add(new TorusGeometry(radius, 0.045 * unit, 6, 20).rotateX(Math.PI / 2).translate(x, y, z));
  const arm = new BoxGeometry(Math.abs(x) + radius, 0.04 * unit, 0.07 * unit);
  builder.add(arm.translate((x + side * radius) / 2, y - 0.06 * unit, z), COLOURS.frame);
  const rotor = builder.node("Rotor", x, y, z);
  builder.add(new CylinderGeometry(0.05 * unit, 0.06 * unit, 0.09 * unit, 8), COLOURS.tyre, rotor);
  for (const turn of [0, Math.PI / 2])
    builder.add(new BoxGeometry(radius * 1.7, 0.015 * unit, 0.08 * unit).rotateY(turn), COLOURS.metal, rotor);
}
