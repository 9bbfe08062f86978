/** Poses vertices on the GPU, from rows of bone matrices in a texture. */
import { type BufferGeometry, DataTexture, FloatType, type Material, RGBAFormat } from "three";
import { FLOATS_PER_BONE, MORPH_TEXTURE_WIDTH } from "./binding";
import { patch } from "./shaders";

/** Every device has textures this many texels a side. */
export const TEXTURE_SIDE = 2048;

const DECLARATIONS = `
uniform highp sampler2D poses;
uniform int poseTexels;
attribute vec4 joints, weights;
vec4 poseTexel(int row, int texel) {
  int at = row * poseTexels + texel;
  return texelFetch(poses, ivec2(at & ${TEXTURE_SIDE - 1}, at >> ${Math.log2(TEXTURE_SIDE)}), 0);
}
mat3x4 bone(int row, float joint) {
  int at = int(joint) * 3;
  return mat3x4(poseTexel(row, at), poseTexel(row, at + 1), poseTexel(row, at + 2));
}
#ifdef EIGHT_JOINTS
attribute vec4 joints2, weights2;
#endif
#ifdef MORPHS
uniform highp sampler2D shifts;
attribute vec2 morphs;
#endif`;

const POSE = `
mat3x4 skin = bone(row, joints.x) * weights.x;
if (weights.y > 0.0) skin += bone(row, joints.y) * weights.y;
if (weights.z + weights.w > 0.0) skin += bone(row, joints.z) * weights.z + bone(row, joints.w) * weights.w;
#ifdef EIGHT_JOINTS
for (int at = 0; at < 4; at++) if (weights2[at] > 0.0) skin += bone(row, joints2[at]) * weights2[at];
#endif
vec3 shift = vec3(0.0), normalShift = vec3(0.0);
#ifdef MORPHS
for (int entry = int(morphs.x); entry < int(morphs.x + morphs.y); entry++) {
  ivec2 at = ivec2(entry * 2 % ${MORPH_TEXTURE_WIDTH}, entry * 2 / ${MORPH_TEXTURE_WIDTH});
  vec4 moved = texelFetch(shifts, at, 0);
  float weight = poseTexel(row, int(moved.w) / 4)[int(moved.w) % 4];
  shift += moved.xyz * weight;
  normalShift += texelFetch(shifts, at + ivec2(1, 0), 0).xyz * weight;
}
#endif
vec3 posed = vec4(position + shift, 1.0) * skin, posedNormal = vec4(normal + normalShift, 0.0) * skin, posedTangent = vec3(0.0);
#ifdef USE_TANGENT
posedTangent = vec4(tangent.xyz, 0.0) * skin;
#endif`;

const USE_POSE = "objectNormal = posedNormal;\n#ifdef USE_TANGENT\nobjectTangent = posedTangent;\n#endif";

/** What a kind of mesh adds to the shader. `place` may change `posed`, `posedNormal` and `posedTangent`. */
export interface Placing {
  key: string;
  declarations: string;
  row: string;
  place: string;
}

/** The poses follow each other in the texture, and wrap at its edge, so a rig may have any number of bones. */
export function poseArray(rows: number, bones: number): Float32Array {
  const line = TEXTURE_SIDE * 4;
  return new Float32Array(Math.ceil((rows * bones * FLOATS_PER_BONE) / line) * line);
}

/** `poses` must come from `poseArray`. */
export function poseTexture(poses: Float32Array, bones: number): DataTexture {
  const texture = new DataTexture(poses, TEXTURE_SIDE, poses.length / 4 / TEXTURE_SIDE, RGBAFormat, FloatType);
  return Object.assign(texture, { needsUpdate: true, userData: { texels: (bones * FLOATS_PER_BONE) / 4 } });
}

export function skinned<M extends Material>(
  material: M,
  geometry: BufferGeometry,
  poses: DataTexture,
  morphs: DataTexture | undefined,
  placing: Placing,
): M {
  const defines = `${geometry.hasAttribute("joints2") ? "#define EIGHT_JOINTS\n" : ""}${morphs ? "#define MORPHS\n" : ""}`;
  // The textures go in `userData`, where `dispose` will find them.
  Object.assign(material.userData, { poses, morphs });
  return patch(material, `skinned ${defines}${placing.key}`, (shader) => {
    Object.assign(shader.uniforms, {
      poses: { value: poses },
      poseTexels: { value: poses.userData.texels },
      shifts: { value: morphs },
    });
    const main = `void main() {\nint row = ${placing.row};${POSE}${placing.place}\n`;
    shader.vertexShader = shader.vertexShader
      .replace("void main() {", `${defines}${DECLARATIONS}${placing.declarations}\n${main}`)
      .replace("#include <skinnormal_vertex>", USE_POSE)
      .replace("#include <skinning_vertex>", "transformed = posed;");
  });
}
