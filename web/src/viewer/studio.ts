import {
  ArrowHelper,
  Box3,
  BufferAttribute,
  BufferGeometry,
  type DataTexture,
  DirectionalLight,
  GridHelper,
  Group,
  HemisphereLight,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  type Object3D,
  PerspectiveCamera,
  Points,
  PointsMaterial,
  Scene,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { Batch } from "../view/batch";
import type { Rig } from "../view/rig";
import { poseArray, poseTexture } from "../view/skinning";

const BONE_COLOUR = "#e0338a";
const point = new Vector3();

/** Draws one model just as a world would, on a grid, with a camera that orbits it. The rig is 1 m tall. */
export class Studio {
  readonly skeleton = new Group();
  private readonly renderer: WebGLRenderer;
  private readonly camera = new PerspectiveCamera(35, 1, 0.05, 1000);
  private readonly orbit: OrbitControls;
  private readonly scene = new Scene();
  private readonly figure = new Group();
  private readonly batch: Batch;
  private readonly pose: Float32Array;
  private readonly texture: DataTexture;
  /** The two ends of each line of the skeleton. */
  private readonly ends: Object3D[];
  private readonly lines: BufferAttribute;
  private height = 1;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly rig: Rig,
    onChange: () => void,
  ) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.pose = poseArray(1, rig.bones.length);
    this.texture = poseTexture(this.pose, rig.bones.length);
    for (const { source } of rig.skin.isFlat ? rig.skin.parts : []) source.depthWrite = true;
    this.batch = new Batch({ ...rig.skin, isFlat: false }, this.texture, 1, false);
    // Its one instance has a scale of 1, and is otherwise all zeros.
    this.batch.instances.numbers.fill(1, 8, 11);
    this.ends = findBones(rig);
    this.lines = new BufferAttribute(new Float32Array(this.ends.length * 3), 3);
    const [geometry, look] = [
      new BufferGeometry().setAttribute("position", this.lines),
      { color: BONE_COLOUR, depthTest: false, transparent: true },
    ];
    const parts = [
      new LineSegments(geometry, new LineBasicMaterial(look)),
      new Points(geometry, new PointsMaterial({ ...look, size: 6, sizeAttenuation: false })),
    ];
    this.skeleton.add(...parts.map((part) => Object.assign(part, { frustumCulled: false, renderOrder: 1 })));

    const sun = new DirectionalLight("#fff0d4", 2.3);
    sun.position.set(2, 3, 4);
    const ahead = new ArrowHelper(
      rig.skin.isFlat ? new Vector3(1, 0, 0) : new Vector3(0, 0, 1),
      new Vector3(0, 0.01, 0),
      1.2,
      "#c2511f",
      0.25,
      0.14,
    );
    this.figure.add(this.batch.group, this.skeleton);
    this.scene.add(
      this.figure,
      sun,
      new HemisphereLight("#c4dcf0", "#c2b48a", 1.5),
      new GridHelper(20, 20, "#7d8c96", "#aab7bd"),
      ahead,
    );

    const size = (
      rig.bounds.isEmpty()
        ? new Box3(new Vector3(), new Vector3(1, 1, 1))
        : rig.bounds.clone().applyMatrix4(rig.upright)
    ).getSize(new Vector3());
    this.orbit = new OrbitControls(this.camera, canvas);
    this.orbit.target.set(0, 0.42, 0);
    this.camera.position
      .set(rig.skin.isFlat ? 0 : 0.55, rig.skin.isFlat ? 0.12 : 0.3, 1)
      .setLength(1.5 + size.length())
      .add(this.orbit.target);
    this.orbit.addEventListener("change", onChange);
    new ResizeObserver(onChange).observe(canvas);
  }

  /** `facing` is in degrees, as a world gives it. */
  fit(height: number, facing: number): void {
    const { isFlat } = this.rig.skin;
    this.figure.scale.set(isFlat && facing < 0 ? -height : height, height, height);
    this.figure.rotation.y = isFlat ? 0 : (-facing * Math.PI) / 180;
    for (const place of [this.camera.position, this.orbit.target]) place.multiplyScalar(height / this.height);
    this.height = height;
    this.orbit.update();
  }

  /** Draws the pose that the rig has now. */
  draw(): void {
    const { rig, camera, batch, canvas } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.max(Math.round(side * Math.min(devicePixelRatio, 2)), 1),
    );
    if (canvas.width !== width || canvas.height !== height) this.renderer.setSize(width, height, false);
    camera.aspect = width / height;
    camera.updateProjectionMatrix();
    rig.write(this.pose, 0);
    this.texture.needsUpdate = true;
    this.ends.forEach(
      (node, at) =>
        void this.lines.setXYZ(
          at,
          ...point.setFromMatrixPosition(node.matrixWorld).applyMatrix4(rig.upright).toArray(),
        ),
    );
    this.lines.needsUpdate = true;
    batch.instances.count = 1;
    batch.commit();
    this.renderer.render(this.scene, camera);
  }
}

/**
 * Returns the skins' joints, or in a model of rigid parts the nodes that hold those parts. Each is paired with the nearest such
 * node above it.
 */
function findBones({ bones, skin, model }: Rig): Object3D[] {
  const own = new Set<Object3D | undefined>(bones.map((bone) => bone.node).filter((node) => !(node instanceof Mesh)));
  own.delete(undefined);
  const joints = new Set(
    own.size > 0 && !skin.isFlat
      ? own
      : model.nodes.filter((it) => it.userData.name && !(skin.isFlat && it instanceof Mesh)),
  );
  const above = (node: Object3D | null): Object3D | null => (!node || joints.has(node) ? node : above(node.parent));
  return [...joints].flatMap((joint) => (joint ? [joint, above(joint.parent) ?? joint] : []));
}
