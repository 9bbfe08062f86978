/** Paints ice, water, ladders and the other surfaces onto plain shapes. The patterns are in metres, whatever the size. */
import { DoubleSide, type Material, MeshDepthMaterial, type MeshLambertMaterial } from "three";
import type { SurfaceLook } from "../scene";
import { patch } from "./shaders";

type SurfaceKind = SurfaceLook["kind"];

/** The colour of each surface whose author gives it none. */
export const SURFACE_COLOURS: Record<SurfaceKind, string> = {
  ice: "#b5e0f2",
  trampoline: "#2f7fd6",
  conveyor: "#4d525b",
  ladder: "#b9854a",
  water: "#2396e0",
  boost: "#ff8a1e",
};

/** The clock wraps after this many seconds, since 32 bits would make a later time coarse. */
const CLOCK_PERIOD = 3600;
const clock = { value: 0.5 };

const VARYINGS = "varying vec3 spot, extent, facing;";

const MEASURE = `
#ifdef USE_INSTANCING
mat3 axes = mat3(modelMatrix) * mat3(instanceMatrix);
#else
mat3 axes = mat3(modelMatrix);
#endif
extent = vec3(length(axes[0]), length(axes[1]), length(axes[2]));
spot = position * extent;
facing = normal;`;

const FUNCTIONS = `
uniform float clock, speed;
// Both of these blur their edges by one pixel, so that a pattern does not shimmer far off.
float below(float value, float limit) {
  return clamp((limit - value) / max(fwidth(value), 1e-5) + 0.5, 0.0, 1.0);
}
float stripes(float phase, float share) {
  float blur = max(fwidth(phase), 1e-5);
  float sharp = clamp((share * 0.5 - abs(fract(phase) - 0.5)) / blur + 0.5, 0.0, 1.0);
  return mix(sharp, share, smoothstep(0.3, 0.8, blur));
}`;

/** Each pattern may change `paint`, and add to `glow` and `gloss`. `margin` is the distance to the box's sides. */
const PREAMBLE = `
vec3 paint = diffuseColor.rgb, glow = vec3(0.0), margin = extent * 0.5 - abs(spot);
float gloss = 0.0, top = step(0.5, facing.y), rim = min(margin.x, margin.z);
vec2 ripple = vec2(0.0);`;

const PATTERNS: Record<SurfaceKind, string> = {
  ice: `
float slant = spot.x + spot.z * 0.6 + spot.y;
float streaks = stripes(slant * 0.37, 0.16) * 0.6 + stripes(slant * 0.37 + 0.17, 0.04) + stripes(slant * 0.23, 0.03);
paint = mix(paint, vec3(1.0), 0.22 * streaks + 0.45 * top * below(rim, 0.07));
gloss = 1.0;`,
  trampoline: `
float least = min(extent.x, extent.z), pad = min(0.3, least * 0.12), radius = length(spot.xz) / (least * 0.5 - pad);
float rings = stripes(radius * 3.0 + 0.5, 0.3) * below(radius, 0.85);
vec3 bed = mix(paint * 0.08 + 0.012, mix(paint, vec3(1.0), 0.7), rings);
paint = mix(paint, bed, top * (1.0 - below(rim, pad)));`,
  conveyor: `
float lane = extent.x / max(floor(extent.x / 2.5 + 0.5), 1.0);
float aside = abs(mod(spot.x + extent.x * 0.5, lane) - lane * 0.5);
float chevrons = stripes(((spot.z - clock * speed) * (speed < 0.0 ? -1.0 : 1.0) + aside * 0.7) / 1.25, 0.24);
vec3 mark = dot(paint, vec3(0.3, 0.6, 0.1)) > 0.35 ? paint * 0.2 : mix(paint, vec3(1.0, 0.78, 0.2), 0.8);
float edge = below(margin.x, min(0.12, extent.x * 0.08));
paint = mix(paint * 0.6, mix(paint, mark, chevrons), top * (1.0 - edge));`,
  ladder: `
bool isEnd = abs(facing.x) > abs(facing.z);
float width = isEnd ? extent.z : extent.x, depth = isEnd ? extent.x : extent.z, inset = isEnd ? margin.z : margin.x;
float rails = max(below(inset, 0.09), step(width, 0.36)), rung = (extent.y * 0.5 - spot.y) / 0.33 + 0.38;
float wood = max(max(rails, stripes(rung, 0.24)), step(0.5, abs(facing.y)));
// A thin ladder can be seen through. A thick one is a wall with rungs on it.
if (wood < 0.3 && depth < 0.36) discard;
paint *= mix(0.22, mix(0.8 + 2.0 * (0.5 - fract(rung)), 1.0, max(rails, top)), wood);`,
  water: `
if (!gl_FrontFacing && top == 0.0) discard;
vec2 wave = spot.xz * 1.7 + 0.8 * sin(spot.zx * vec2(1.1, 1.3) + clock * vec2(0.6, -0.5));
ripple = top * 0.035 * cos(wave + clock * 0.8);
float shimmer = smoothstep(0.75, 1.0, 1.0 - abs(sin(wave.x) + sin(wave.y)) * 0.5);
paint = mix(paint, vec3(1.0), top * (0.07 * shimmer + 0.3 * below(rim, 0.06)));
gloss = 0.7;`,
  boost: `
float pitch = clamp(extent.z / 3.0, 0.4, 2.5), along = spot.z + abs(spot.x) * min(pitch * 2.0 / extent.x, 1.0);
float arrows = top * stripes(along / pitch, 0.45) * (1.0 - below(rim, min(0.15, extent.x * 0.06)));
float pulse = 0.6 + 0.4 * sin(along / pitch * 2.0 - clock * 7.0);
glow = mix(paint * 0.25, mix(paint, vec3(1.0, 0.95, 0.7), 0.6) * pulse, arrows);
paint = mix(paint * 0.7, mix(paint, vec3(1.0), 0.4), arrows);`,
};

/** A glossy surface mirrors the sky at a low angle, and the sun where that shines on it. */
const SHINE = `
#if NUM_DIR_LIGHTS > 0 && NUM_HEMI_LIGHTS > 0
if (gloss > 0.0) {
  vec3 toEye = normalize(vViewPosition), bent = normalize(normal + mat3(viewMatrix) * vec3(ripple.x, 0.0, ripple.y));
  float mirror = gloss * 0.6 * pow(1.0 - clamp(dot(bent, toEye), 0.0, 1.0), 4.0);
  float glint = gloss * pow(max(dot(bent, normalize(toEye + directionalLights[0].direction)), 0.0), 160.0);
  outgoingLight = mix(outgoingLight, hemisphereLights[0].skyColor * 0.7, mirror) + directLight.color * glint * 0.35;
  diffuseColor.a = min(diffuseColor.a + mirror * 0.6 + glint * 0.3, 1.0);
}
#endif
outgoingLight += glow;`;

/** Sets the time by which every surface moves. */
export function runSurfaces(time: { seconds: number }): void {
  clock.value = time.seconds % CLOCK_PERIOD;
}

export function surfaceMaterials(
  material: MeshLambertMaterial,
  surface: SurfaceLook,
): { material: Material; depthMaterial?: Material } {
  if (surface.kind === "water") {
    Object.assign(material, { transparent: true, opacity: 0.68, depthWrite: false });
    // Its top is seen from below too. Its sides give way to the walls of a pool, which are often in the same plane.
    Object.assign(material, { side: DoubleSide, forceSinglePass: true });
    Object.assign(material, { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 2 });
  }
  return {
    material: patterned(material, surface),
    depthMaterial: surface.kind === "ladder" ? patterned(new MeshDepthMaterial(), surface) : undefined,
  };
}

function patterned(material: Material, { kind, speed }: SurfaceLook): Material {
  return patch(material, `surface ${kind}`, (shader) => {
    Object.assign(shader.uniforms, { clock, speed: { value: speed } });
    shader.vertexShader = shader.vertexShader.replace("void main() {", `${VARYINGS}\n$&${MEASURE}`);
    shader.fragmentShader = shader.fragmentShader
      .replace("void main() {", `${VARYINGS}${FUNCTIONS}\n$&`)
      .replace("#include <alphamap_fragment>", `${PREAMBLE}${PATTERNS[kind]}\ndiffuseColor.rgb = paint;\n$&`)
      .replace("#include <opaque_fragment>", `${SHINE}\n$&`);
  });
}
