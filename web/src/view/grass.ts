import {
  BufferAttribute,
  Color,
  DataTexture,
  DoubleSide,
  FloatType,
  InstancedBufferGeometry,
  Mesh,
  MeshLambertMaterial,
  type PerspectiveCamera,
  RGBAFormat,
  Vector3,
  Vector4,
} from "three";
import { type Detail, LOW_REACH } from "./detail";
import type { TerrainPatches } from "./terrain-patches";
import { WIND, WIND_SHADER } from "./wind";

/** The ground round the camera is sampled at this many points a side, this far apart. */
const [POINTS, POINT_METRES] = [56, 1.25];
/** Tufts a side, and the metres between them. */
const FIELD = { high: [150, 0.36], low: [64, 0.42] };
const BLADES = 3;

const DECLARATIONS = `
${WIND_SHADER}
uniform highp sampler2D ground; // colour, and height above the mesh
uniform vec4 field; // tufts a side, their spacing, their height, the reach
uniform vec4 cells; // the first tuft's number in the world, and its place
uniform vec3 eye, feet;
varying vec3 blade;
vec4 groundAt(vec2 place) {
  vec2 at = place / ${POINT_METRES} + ${POINTS / 2}.0, share = fract(at);
  ivec2 corner = ivec2(at);
  return mix(
    mix(texelFetch(ground, corner, 0), texelFetch(ground, corner + ivec2(1, 0), 0), share.x),
    mix(texelFetch(ground, corner + ivec2(0, 1), 0), texelFetch(ground, corner + ivec2(1, 1), 0), share.x), share.y);
}`;

/** A vertex's three numbers are its place across the blade, its place up the blade, and which blade of the tuft it is in. */
const GROW = `
vec2 cell = vec2(gl_InstanceID % int(field.x), gl_InstanceID / int(field.x));
vec3 chance = fract(vec3(mod(cell + cells.xy, 1024.0), position.z * 17.0 + 3.0) * vec3(0.1031, 0.103, 0.0973));
chance += dot(chance, chance.yxz + 33.33);
chance = fract((chance.xxy + chance.yxx) * chance.zyx);
vec2 root = cells.zw + (cell + chance.xy) * field.y, world = root + modelMatrix[3].xz;
vec4 soil = groundAt(root);
float lush = 0.75 + 0.35 * sin(world.x * 0.5 + 2.0 * sin(world.y * 0.31)) * sin(world.y * 0.43);
float tall = field.z * lush * (0.55 + 0.6 * chance.z) * (1.0 - smoothstep(field.w * 0.55, field.w, distance(root, eye.xz))) * step(0.0, soil.g);
vec2 side = vec2(cos(chance.z * 40.0), sin(chance.z * 40.0)), away = root - feet.xz;
float trodden = 1.0 - smoothstep(0.2, 0.8, length(vec3(away, soil.a - feet.y)));
vec2 lean = gustAt(world) * 0.4 + side.yx * (chance.x - 0.5) + normalize(away + 1e-4) * trodden;
vec3 transformed = vec3(root.x, soil.a - 0.03, root.y);
transformed.xz += side * position.x * tall * 0.15 + lean * tall * position.y;
transformed.y += tall * position.y * (1.0 - 0.5 * trodden);
blade = abs(soil.rgb) * mix(vec3(0.62), vec3(1.55, 1.36, 1.2) + 0.45 * (chance.y - 0.5), position.y);`;

/** Blades of grass round the camera, in the ground's own colour. The shader plants them, so none is stored. */
export class Grass {
  readonly mesh: Mesh;
  private readonly points = new Float32Array(POINTS * POINTS * 4);
  private readonly ground = new DataTexture(this.points, POINTS, POINTS, RGBAFormat, FloatType);
  private readonly uniforms = { field: new Vector4(), cells: new Vector4(), eye: new Vector3(), feet: new Vector3() };
  private readonly geometry = new InstancedBufferGeometry();
  private readonly ahead = new Vector3();

  constructor(
    private readonly patches: TerrainPatches,
    height: number,
    /** No grass grows below this. */
    private readonly lowest: number,
    private readonly detail: Detail,
    /** Says whether something covers the ground at a place. */
    private readonly isCovered: (point: Vector3) => boolean,
  ) {
    const corners = Array.from({ length: BLADES }, (_, blade) => [-1, 0, blade, 1, 0, blade, 0, 1, blade]).flat();
    this.geometry.setAttribute("position", new BufferAttribute(new Float32Array(corners), 3));
    this.geometry.setAttribute(
      "normal",
      new BufferAttribute(new Float32Array(corners.map((_, at) => Number(at % 3 === 1))), 3),
    );
    this.uniforms.field.set(0, FIELD[detail.isHigh ? "high" : "low"][1], height, 0);
    const material = new MeshLambertMaterial({ side: DoubleSide });
    material.userData.ground = this.ground;
    material.customProgramCacheKey = () => "grass";
    material.onBeforeCompile = (shader) => {
      for (const [name, value] of Object.entries({ ...this.uniforms, ground: this.ground }))
        shader.uniforms[name] = { value };
      shader.uniforms.wind = WIND;
      shader.vertexShader = `${DECLARATIONS}\n${shader.vertexShader.replace("#include <begin_vertex>", GROW)}`;
      // Both sides of a blade are lit as the ground is, so that the field has no dark half.
      shader.fragmentShader = `varying vec3 blade;\n${shader.fragmentShader}`
        .replace("#include <color_fragment>", "diffuseColor.rgb = blade;")
        .replace("#include <normal_fragment_begin>", "vec3 normal = normalize(vNormal), nonPerturbedNormal = normal;");
    };
    this.mesh = Object.assign(new Mesh(this.geometry, material), { frustumCulled: false, receiveShadow: true });
    this.mesh.position.x = Number.POSITIVE_INFINITY;
  }

  /** The field lies ahead of the camera, where it is seen. `feet` are the player's. */
  follow(camera: PerspectiveCamera, feet: Vector3): void {
    const { field, cells, eye } = this.uniforms;
    const origin = this.mesh.position;
    field.x = Math.round(
      FIELD[this.detail.isHigh ? "high" : "low"][0] *
        Math.min(this.detail.reach / (this.detail.isHigh ? 1 : LOW_REACH), 1),
    );
    field.w = (field.x * field.y) / 2;
    this.geometry.instanceCount = field.x * field.x;
    const middle = camera
      .getWorldDirection(this.ahead)
      .multiplyScalar(field.w * 0.45)
      .add(camera.position);
    if (Math.max(Math.abs(middle.x - origin.x), Math.abs(middle.z - origin.z)) > 5) this.survey(middle);
    cells.x = Math.floor((middle.x - field.w) / field.y);
    cells.y = Math.floor((middle.z - field.w) / field.y);
    cells.z = cells.x * field.y - origin.x;
    cells.w = cells.y * field.y - origin.z;
    eye.subVectors(middle, origin);
    this.uniforms.feet.subVectors(feet, origin);
  }

  /** Samples the ground round a point. A negative green marks bare ground. */
  private survey(middle: Vector3): void {
    const [x, z] = [middle.x, middle.z].map((part) => Math.round(part / POINT_METRES) * POINT_METRES);
    const [origin, colour, spot] = [this.mesh.position.set(x, Math.round(middle.y), z), new Color(), new Vector3()];
    for (let point = 0; point < POINTS * POINTS; point++) {
      spot.set(
        x + ((point % POINTS) - POINTS / 2) * POINT_METRES,
        0,
        z + (Math.floor(point / POINTS) - POINTS / 2) * POINT_METRES,
      );
      const { height, upright } = this.patches.sample(spot.x, spot.z, colour);
      // A covered point outweighs its neighbours, so that no blade comes through at the edge.
      colour.g *= this.isCovered(spot.setY(height)) ? -2 : upright > 0.8 && height > this.lowest ? 1 : -1;
      colour.toArray(this.points, point * 4);
      this.points[point * 4 + 3] = height - origin.y;
    }
    this.ground.needsUpdate = true;
  }
}
