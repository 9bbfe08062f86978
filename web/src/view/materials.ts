/** Chooses how a material is drawn. Props, characters, items and plain shapes all come through here. */
import {
  type Material,
  MeshLambertMaterial,
  MeshPhysicalMaterial,
  MeshStandardMaterial,
  RepeatWrapping,
  ShaderChunk,
  ShaderLib,
  SRGBColorSpace,
  Texture,
} from "three";
import type { Downloads } from "../downloads";
import type { FinishInfo } from "../scene";
import { glowing } from "./glow";
import { patch } from "./shaders";

/** Anything at least this rough that is not metal looks the same with cheaper shading. */
const MATTE_ROUGHNESS = 0.7;
const MATTE_METALNESS = 0.05;
/** How much is left of glass where it is only blended, and cannot refract. */
const GLASS_OPACITY = 0.4;
/** What is clearer than this casts no shadow. */
const SHADOW_OPACITY = 0.5;
const MATTE_KEYS =
  `name color map normalMap normalScale lightMap lightMapIntensity aoMap aoMapIntensity emissive emissiveMap emissiveIntensity vertexColors flatShading
  side transparent opacity alphaTest depthWrite`.split(/\s+/);

/** Each face of a shape that fills a unit cube is tiled in metres, from its lower corner. */
const TILING = `
#ifdef USE_INSTANCING
mat3 sizing = mat3(modelMatrix) * mat3(instanceMatrix);
#else
mat3 sizing = mat3(modelMatrix);
#endif
vec3 metres = (position + 0.5) * vec3(length(sizing[0]), length(sizing[1]), length(sizing[2])), way = abs(normal);
vMapUv = way.y >= max(way.x, way.z) ? metres.xz : way.x > way.z ? -vec2(metres.z * sign(normal.x), metres.y) : vec2(metres.x * sign(normal.z), -metres.y);
vMapUv /= tile;
#ifdef USE_EMISSIVEMAP
vEmissiveMapUv = vMapUv;
#endif`;

// Points have no `vMapUv`, so they keep the plain test.
ShaderLib.points.fragmentShader = ShaderLib.points.fragmentShader.replace(
  "#include <alphatest_fragment>",
  ShaderChunk.alphatest_fragment,
);
// Smaller mipmaps blur a picture's holes into its solid parts, so without this a leaf or a fence would vanish with distance.
ShaderChunk.alphatest_fragment = `
#if defined(USE_ALPHATEST) && defined(USE_MAP)
vec2 texels = vMapUv * vec2(textureSize(map, 0));
float mipmap = 0.5 * log2(max(max(dot(dFdx(texels), dFdx(texels)), dot(dFdy(texels), dFdy(texels))), 1.0));
if (diffuseColor.a * (1.0 + 0.4 * mipmap) < alphaTest) discard;
#else
${ShaderChunk.alphatest_fragment}
#endif`;

let isHigh = true;

/** At low quality only metal shines, and coats, sheen and refraction are left out. */
export function useHighQuality(isOn: boolean): void {
  isHigh = isOn;
}

export function materialFor(source: Material): Material {
  if (!(source instanceof MeshStandardMaterial)) return source.clone();
  const physical = source instanceof MeshPhysicalMaterial ? source : undefined;
  const isLayered = physical && physical.clearcoat + physical.sheen + physical.transmission + physical.iridescence > 0;
  const isGlossy = isLayered || source.roughnessMap !== null || source.roughness < MATTE_ROUGHNESS;
  let material: MeshStandardMaterial | MeshLambertMaterial;
  if (source.metalness <= MATTE_METALNESS && !(isHigh && isGlossy))
    material = new MeshLambertMaterial(Object.fromEntries(MATTE_KEYS.map((key) => [key, Reflect.get(source, key)])));
  else material = isHigh ? source.clone() : new MeshStandardMaterial().copy(source);
  if (physical?.transmission && !isHigh) {
    const opacity = source.opacity * (1 - physical.transmission * (1 - GLASS_OPACITY) * (1 - source.roughness / 2));
    Object.assign(material, { transparent: true, depthWrite: false, opacity });
  }
  // Its clear parts then cast no shadow.
  if (material.transparent && material.map && material.opacity >= SHADOW_OPACITY) material.alphaTest ||= 0.02;
  return glowing(material);
}

export function hasTextures(material: Material): boolean {
  return Object.values(material).some((value) => value instanceof Texture);
}

/** Materials without textures that have the same key look the same. */
export function keyOf(material: Material): string {
  return JSON.stringify({ ...material.toJSON(), uuid: "", name: "" });
}

export function isShadowless(material: Material): boolean {
  const transmission = material instanceof MeshPhysicalMaterial ? material.transmission : 0;
  return (material.transparent ? material.opacity : 1) * (1 - transmission) < SHADOW_OPACITY;
}

export async function loadTexture(url: string, downloads: Downloads): Promise<Texture> {
  const picture = await createImageBitmap(new Blob([await downloads.get(url)]), { premultiplyAlpha: "none" });
  const repeating = { wrapS: RepeatWrapping, wrapT: RepeatWrapping, anisotropy: 4 };
  return Object.assign(new Texture(picture), repeating, {
    flipY: false,
    colorSpace: SRGBColorSpace,
    needsUpdate: true,
  });
}

/** Gives a plain shape's material its texture, opacity and glow. */
export async function applyFinish(
  material: MeshLambertMaterial,
  finish: FinishInfo,
  downloads: Downloads,
): Promise<void> {
  const { texture, tile, opacity, glow } = finish;
  if (opacity < 1) Object.assign(material, { transparent: true, depthWrite: false, opacity });
  if (texture) {
    Object.assign(material, { map: await loadTexture(texture, downloads), alphaTest: opacity < 1 ? 0 : 0.5 });
    patch(material, "tiled", (shader) => {
      shader.uniforms.tile = { value: tile };
      shader.vertexShader = `uniform float tile;\n${shader.vertexShader.replace("#include <uv_vertex>", `$&${TILING}`)}`;
    });
  }
  if (glow === 0) return;
  material.emissive.setScalar(glow);
  glowing(material);
  // It glows in the colour that each copy has.
  patch(material, "own glow", (shader) => {
    shader.fragmentShader = shader.fragmentShader.replace(
      "#include <emissivemap_fragment>",
      "totalEmissiveRadiance *= diffuseColor.rgb;",
    );
  });
}
