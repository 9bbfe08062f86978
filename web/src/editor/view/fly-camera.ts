import { type Box3, MathUtils, PerspectiveCamera, Sphere, Vector3 } from "three";

const TURN_PER_PIXEL = 0.004;
const METRES_PER_SECOND = 10;
const KEYS: Record<string, [number, number, number]> = {
  ...{ KeyW: [0, 0, -1], KeyS: [0, 0, 1], KeyA: [-1, 0, 0], KeyD: [1, 0, 0], KeyE: [0, 1, 0], KeyQ: [0, -1, 0] },
};

/** A camera that flies by the keys, looks round, orbits, pans and zooms. In a side view it keeps its direction. */
export class FlyCamera extends PerspectiveCamera {
  isSideView = false;
  /** How far off the things that it is looking at are, which sets its speeds. */
  private distance = 20;
  private readonly held = new Set<string>();
  private isHurried = false;

  constructor(private readonly onMove: () => void) {
    super(50, 1, 0.1, 4000);
    this.rotation.order = "YXZ";
    addEventListener("keyup", (event) => this.press(event, false));
    addEventListener("blur", () => this.held.clear());
  }

  get heading(): Vector3 {
    return new Vector3(0, 0, -1).applyEuler(this.rotation);
  }

  /** Returns whether the key is one of its own. */
  press({ code, shiftKey }: KeyboardEvent, isDown: boolean): boolean {
    this.isHurried = shiftKey;
    if (!(code in KEYS)) return false;
    if (isDown) this.held.add(code);
    else this.held.delete(code);
    this.onMove();
    return true;
  }

  fly(seconds: number): void {
    const way = new Vector3();
    for (const code of this.held) way.add(new Vector3(...KEYS[code]));
    if (this.held.size === 0) return;
    if (this.isSideView) way.set(way.x, way.y - way.z, 0);
    const metres = seconds * Math.max(METRES_PER_SECOND, this.distance / 2) * (this.isHurried ? 4 : 1);
    this.position.addScaledVector(
      way
        .clone()
        .setY(0)
        .applyEuler(this.rotation)
        .add(new Vector3(0, way.y, 0)),
      metres,
    );
    this.moved();
  }

  look(right: number, down: number): void {
    if (this.isSideView) this.pan(right, down);
    else this.face(this.rotation.y - right * TURN_PER_PIXEL, this.rotation.x - down * TURN_PER_PIXEL);
  }

  orbit(right: number, down: number): void {
    if (this.isSideView) this.pan(right, down);
    else this.orbitTo(this.rotation.y - right * TURN_PER_PIXEL * 1.5, this.rotation.x - down * TURN_PER_PIXEL * 1.5);
  }

  orbitTo(yaw: number, pitch: number, centre = this.heading.multiplyScalar(this.distance).add(this.position)): void {
    this.face(yaw, pitch);
    this.position.copy(centre).addScaledVector(this.heading, -this.distance);
    this.moved();
  }

  pan(right: number, down: number): void {
    this.position.addScaledVector(new Vector3(-right, down, 0).applyEuler(this.rotation), this.distance / innerHeight);
    this.moved();
  }

  /** A positive number of `notches` goes away from the point. */
  dolly(point: Vector3, notches: number): void {
    const way = point.clone().sub(this.position);
    const metres = Math.max(way.length(), 3) * (1 - 1.18 ** notches);
    this.distance = MathUtils.clamp(way.length() - metres, 2, 3000);
    this.position.addScaledVector(way.normalize(), metres);
    this.moved();
  }

  frame(bounds: Box3, yaw = this.rotation.y, pitch = this.rotation.x): void {
    const { center, radius } = bounds.getBoundingSphere(new Sphere());
    this.distance = Math.max(radius * 2.6, 5);
    this.orbitTo(yaw, pitch, center);
  }

  get state(): number[] {
    return [...this.position, this.rotation.y, this.rotation.x].map((it) => Number(it.toFixed(3)));
  }

  set state([x, y, z, yaw, pitch]: number[]) {
    this.position.set(x, y, z);
    this.face(yaw, pitch);
  }

  private face(yaw: number, pitch: number): void {
    if (this.isSideView) this.rotation.set(0, 0, 0);
    else this.rotation.set(MathUtils.clamp(pitch, -Math.PI / 2, Math.PI / 2), yaw, 0);
    this.moved();
  }

  private moved(): void {
    this.updateMatrixWorld();
    this.onMove();
  }
}
