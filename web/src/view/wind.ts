import { type Material, ShaderChunk, Vector2 } from "three";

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

/** Makes an instanced material bend by `metres` at `height`, or with no height flutter all over by that much. */
export function sway(material: Material, metres: number, height: number | undefined): Material {
  const push = height
    ? "gustAt((modelMatrix * instanceMatrix[3]).xz) * pow(max(position.y * sway.y, 0.0), 2.0)"
    : "gustAt((modelMatrix * mvPosition).xz * 2.0 + position.y)";
  const project = ShaderChunk.project_vertex.replace(
    "mvPosition = modelViewMatrix",
    `mvPosition.xz += sway.x * ${push};\n$&`,
  );
  material.customProgramCacheKey = () => push;
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, { wind: WIND, sway: { value: new Vector2(metres, 1 / (height ?? 1)) } });
    shader.vertexShader = `${WIND_SHADER}\nuniform vec2 sway;\n${shader.vertexShader.replace("#include <project_vertex>", project)}`;
  };
  return material;
}
