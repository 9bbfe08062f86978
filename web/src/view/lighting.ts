/**
 * Adds lamps, rooms and far shadows to every lit material of three.js.
 *
 * Lamps and rooms are kept for a square of the map round the camera. Each cell of that lists the lamps that matter most there, so a pixel pays
 * for those few, however many the map has.
 */
import { DataTexture, DepthTexture, FloatType, Matrix4, RGBAFormat, ShaderChunk, ShaderLib } from "three";

export const SQUARE_METRES = 128;
export const LAMP_CELLS = 64;
export const LAMPS_IN_A_CELL = 8;
export const MOST_LAMPS = 256;
/** Its place and range; its colour and flicker; its direction, scaled for its cone, and that cone's offset. */
export const FLOATS_PER_LAMP = 12;
export const ROOM_CELLS = 256;
const WIDTH = (LAMP_CELLS * LAMPS_IN_A_CELL) / 4;

/** Each material clones its uniforms, and all must see the one value. */
function shared<T extends object>(value: T): T {
  return Object.assign(value, { clone: () => value });
}

function numberTexture(width: number, height: number): DataTexture & { numbers: Float32Array } {
  const numbers = new Float32Array(width * height * 4);
  return shared(
    Object.assign(new DataTexture(numbers, width, height, RGBAFormat, FloatType), { numbers, needsUpdate: true }),
  );
}

/** The cells, and then the lamps. */
export const lampTexture = numberTexture(WIDTH, LAMP_CELLS + (MOST_LAMPS * FLOATS_PER_LAMP) / 4 / WIDTH);
/** Each cell's floor, ceiling and darkness. */
export const roomTexture = numberTexture(ROOM_CELLS, ROOM_CELLS);
/** The camera's place from the square's corner, and how many of a cell's lamps are used. */
export const lampFrame = new Float32Array(4);
/** How much of the sky's light a room takes away, how far the sun's shadows reach, and the time. */
export const roomFrame = new Float32Array(3);
export const farShadowTexture = shared(new DepthTexture(1, 1));
/** From the camera's space into the far shadows' texture. */
export const farShadowMatrix = shared(new Matrix4());
/** How dark the far shadows are, and how far off a surface they are looked up. */
export const farShadowFrame = new Float32Array(2);

const DECLARATIONS = `
uniform highp sampler2D lamps, rooms, farShadows;
uniform mat4 farShadowMatrix;
uniform vec2 farShadowFrame;
float farShadowAt(vec3 place) {
  vec3 spot = (farShadowMatrix * vec4(place, 1.0)).xyz;
  float fade = 1.0 - smoothstep(0.36, 0.44, length(spot.xy - 0.5));
  if (fade == 0.0 || spot.z > 1.0) return 0.0;
  vec2 at = spot.xy * vec2(textureSize(farShadows, 0)) - 0.5, share = fract(at);
  vec4 depths;
  for (int tap = 0; tap < 4; tap++) depths[tap] = texelFetch(farShadows, ivec2(at) + ivec2(tap & 1, tap >> 1), 0).r;
  vec4 hidden = step(depths, vec4(spot.z));
  return fade * mix(mix(hidden.x, hidden.y, share.x), mix(hidden.z, hidden.w, share.x), share.y);
}
uniform vec4 lampFrame;
uniform vec3 roomFrame;
vec4 lampPart(int at) {
  return texelFetch(lamps, ivec2(at % ${WIDTH}, ${LAMP_CELLS} + at / ${WIDTH}), 0);
}
float falloff(vec4 place, vec3 point) {
  float squared = dot(place.xyz - point, place.xyz - point), reach = min(squared / (place.w * place.w), 1.0), fade = 1.0 - reach * reach;
  return fade * fade / (squared + 0.1);
}
float darknessIn(ivec2 cell, float height) {
  vec3 room = texelFetch(rooms, cell, 0).xyz;
  return room.z * step(room.x, height) * step(height, room.y);
}`;

const SHADE = `
#if defined(USE_SHADOWMAP) && NUM_DIR_LIGHT_SHADOWS > 0
vec2 inNearShadows = abs(vDirectionalShadowCoord[0].xy - 0.5);
float farShare = farShadowFrame.x * (receiveShadow ? smoothstep(0.47, 0.5, max(inNearShadows.x, inNearShadows.y)) : 1.0);
if (farShare > 0.0) {
  float unshadowed = 1.0 - farShare * farShadowAt(geometryPosition + nonPerturbedNormal * farShadowFrame.y);
  reflectedLight.directDiffuse *= unshadowed;
  reflectedLight.directSpecular *= unshadowed;
}
#endif
vec3 inSquare = geometryPosition * mat3(viewMatrix) + lampFrame.xyz;
bool isInSquare = max(abs(inSquare.x - ${SQUARE_METRES / 2}.0), abs(inSquare.z - ${SQUARE_METRES / 2}.0)) < ${SQUARE_METRES / 2 - 2}.0;
#ifdef USE_LIGHTMAP
reflectedLight.directDiffuse = vec3(0.0);
irradiance = lightMapIrradiance;
#else
if (roomFrame.x > 0.0 && isInSquare) {
  // A wall is as dark as the air in front of it.
  vec3 air = inSquare + nonPerturbedNormal * mat3(viewMatrix) * 0.6;
  vec2 at = air.xz * ${ROOM_CELLS / SQUARE_METRES}.0 - 0.5, share = fract(at);
  ivec2 cell = ivec2(at);
  float darkness = mix(
    mix(darknessIn(cell, air.y), darknessIn(cell + ivec2(1, 0), air.y), share.x),
    mix(darknessIn(cell + ivec2(0, 1), air.y), darknessIn(cell + ivec2(1, 1), air.y), share.x), share.y);
  float daylight = 1.0 - roomFrame.x * min(darkness * 1.25, 1.0);
  float sunlight = 1.0 - darkness * step(roomFrame.y, length(geometryPosition));
  irradiance *= daylight;
  reflectedLight.directDiffuse *= sunlight;
  reflectedLight.directSpecular *= sunlight;
  #ifdef RE_IndirectSpecular
  radiance *= daylight;
  clearcoatRadiance *= daylight;
  #endif
}
#endif
if (lampFrame.w > 0.0 && isInSquare) {
  ivec2 cell = ivec2(inSquare.xz * ${LAMP_CELLS / SQUARE_METRES}) * ivec2(2, 1);
  // In a full cell, each lamp is dimmed by the strength of the last, so that no edge shows where that one gives way to another.
  int last = int(texelFetch(lamps, cell + ivec2(1, 0), 0).w) - 1;
  float cutoff = last < 0 ? 0.0 : dot(lampPart(last * 3 + 1).rgb, vec3(1.0)) * falloff(lampPart(last * 3), inSquare);
  for (int slot = 0; slot < int(lampFrame.w); slot++) {
    int lamp = int(texelFetch(lamps, cell + ivec2(slot >> 2, 0), 0)[slot & 3]) - 1;
    if (lamp < 0) break;
    vec4 place = lampPart(lamp * 3), shine = lampPart(lamp * 3 + 1), cone = lampPart(lamp * 3 + 2);
    float own = falloff(place, inSquare), share = min(cutoff / max(own * dot(shine.rgb, vec3(1.0)), 1e-6), 1.0);
    float strength = own * (1.0 - share * share);
    if (strength <= 0.0) continue;
    vec3 way = normalize(place.xyz - inSquare + 1e-6);
    float beam = clamp(cone.w - dot(way, cone.xyz), 0.0, 1.0);
    float phase = shine.w * 977.0, wavering = sin(roomFrame.z * 11.0 + phase) * sin(roomFrame.z * 4.0 + phase * 3.0);
    directLight.direction = mat3(viewMatrix) * way;
    directLight.color = shine.rgb * beam * beam * strength * (1.0 + 0.45 * shine.w * wavering);
    RE_Direct(directLight, geometryPosition, geometryNormal, geometryViewDir, geometryClearcoatNormal, material, reflectedLight);
    // A little of it has bounced, so that what faces away is not black.
    irradiance += directLight.color * 0.08;
  }
}
`;

/** For a shader that does its own lighting, with `lampUniforms`. It gives the light on a level surface, at a place from the camera. */
export const LAMPLIGHT_SHADER = `${DECLARATIONS}
vec3 lamplightAt(vec3 fromEye) {
  vec3 inSquare = fromEye + lampFrame.xyz, sum = vec3(0.0);
  if (max(abs(inSquare.x - ${SQUARE_METRES / 2}.0), abs(inSquare.z - ${SQUARE_METRES / 2}.0)) >= ${SQUARE_METRES / 2 - 2}.0) return sum;
  ivec2 cell = ivec2(inSquare.xz * ${LAMP_CELLS / SQUARE_METRES}) * ivec2(2, 1);
  for (int slot = 0; slot < int(lampFrame.w); slot++) {
    int lamp = int(texelFetch(lamps, cell + ivec2(slot >> 2, 0), 0)[slot & 3]) - 1;
    if (lamp < 0) break;
    vec4 place = lampPart(lamp * 3), cone = lampPart(lamp * 3 + 2);
    vec3 way = normalize(place.xyz - inSquare + 1e-6);
    float beam = clamp(cone.w - dot(way, cone.xyz), 0.0, 1.0);
    sum += lampPart(lamp * 3 + 1).rgb * beam * beam * falloff(place, inSquare) * max(way.y, 0.0);
  }
  return sum / ${Math.PI};
}`;
export const lampUniforms = { lamps: { value: lampTexture }, lampFrame: { value: lampFrame } };

const uniforms = {
  lamps: lampTexture,
  rooms: roomTexture,
  lampFrame,
  roomFrame,
  farShadows: farShadowTexture,
  farShadowMatrix,
  farShadowFrame,
};
for (const { uniforms: own } of [
  ShaderLib.lambert,
  ShaderLib.phong,
  ShaderLib.toon,
  ShaderLib.standard,
  ShaderLib.physical,
]) {
  for (const [name, value] of Object.entries(uniforms)) own[name] = { value };
}
ShaderChunk.lights_pars_begin += DECLARATIONS;
ShaderChunk.lights_fragment_end = SHADE + ShaderChunk.lights_fragment_end;

/** Draws something that is not in the map. */
export function withoutLamps(draw: () => void): void {
  const before = [lampFrame[3], roomFrame[0], farShadowFrame[0]];
  lampFrame[3] = roomFrame[0] = farShadowFrame[0] = 0;
  draw();
  [lampFrame[3], roomFrame[0], farShadowFrame[0]] = before;
}
