import { BufferAttribute, type BufferGeometry, type Material, ShaderChunk, Vector2 } from "three";
import { patch } from "./shaders";

/** Every frequency below is a multiple of a quarter, so the time may wrap here. */
const PERIOD = 8 * Math.PI;

/** The time, and the wind's strength. All that sways shares it. */
export const WIND = { value: new Vector2() };

/** `gustAt` gives how far the wind pushes at a place, in waves that run over the land. */
export const WIND_SHADER = `
uniform vec2 wind;
vec2 gustAt(vec2 place) {
  float wave = sin(dot(place, vec2(0.19, 0.11)) - wind.x * 1.5), flurry = sin(dot(place, vec2(0.6, -0.83)) + wind.x * 2.75);
  return wind.y * (vec2(0.8, 0.5) * (0.3 + 0.6 * wave) + vec2(-0.2, 0.3) * flurry);
}`;

export function blow(seconds: number, strength: number): void {
  WIND.value.set((WIND.value.x + seconds) % PERIOD, strength);
}

/**
 * Gives each vertex its sway. With a `height`, a vertex at that height bends by `metres` and lower ones less; without one,
 * vertices flutter by `metres`.
 */
export function weigh(geometry: BufferGeometry, metres: number, height: number | undefined): void {
  const { position } = geometry.attributes;
  const weight = (_: unknown, at: number): number =>
    height ? metres * Math.max(position.getY(at) / height, 0) ** 2 : -metres;
  geometry.setAttribute("sway", new BufferAttribute(Float32Array.from({ length: position.count }, weight), 1));
}

/**
 * Makes a material sway instances of geometries that `weigh` has prepared. The amount is in the geometry, so they can share the
 * material.
 */
export function swaying(material: Material): Material {
  const place = "sway < 0.0 ? (modelMatrix * mvPosition).xz * 2.0 + position.y : (modelMatrix * instanceMatrix[3]).xz";
  const push = `mvPosition.xz += sway * gustAt(${place});\n$&`;
  const project = ShaderChunk.project_vertex.replace("mvPosition = modelViewMatrix", push);
  return patch(material, "swaying", (shader) => {
    shader.uniforms.wind = WIND;
    shader.vertexShader = `${WIND_SHADER}\nattribute float sway;\n${shader.vertexShader.replace("#include <project_vertex>", project)}`;
  });
}
