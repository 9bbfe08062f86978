import { type BufferGeometry, DataTexture, FloatType, type Material, Mesh, MeshDepthMaterial, RGBAFormat } from "three";
import { FLOATS_PER_BONE, MORPH_TEXTURE_WIDTH } from "./binding";
import { Instances } from "./instances";
import { matte } from "./models";
import { RestingGroup } from "./resting-group";
import type { Skin } from "./rig";

const ATTRIBUTES = ["place", "look", "size", "posture"];
export const FLOATS_PER_CHARACTER = ATTRIBUTES.length * 4;

const DECLARATIONS = `
uniform highp sampler2D poses, masks;
attribute vec4 joints, weights;
attribute vec2 traits; // whether it is tinted, and its mesh's column of masks, counted from 1
attribute vec4 place; // position, yaw
attribute vec4 look; // tint, row of poses
attribute vec4 size; // scale, row of masks
attribute vec4 posture; // pitch, roll, how far it is lowered, and the height at which its legs bend forwards
varying vec3 tint;
mat3 aboutX(float angle) {
  return mat3(1.0, 0.0, 0.0, 0.0, cos(angle), sin(angle), 0.0, -sin(angle), cos(angle));
}
mat3x4 bone(float joint) {
  ivec2 at = ivec2(int(joint) * 3, int(look.w));
  return mat3x4(texelFetch(poses, at, 0), texelFetch(poses, at + ivec2(1, 0), 0), texelFetch(poses, at + ivec2(2, 0), 0));
}
#ifdef EIGHT_JOINTS
attribute vec4 joints2, weights2;
#endif
#ifdef MORPHS
uniform highp sampler2D shifts;
attribute vec2 morphs;
#endif`;

const SKIN = `
tint = mix(vec3(1.0), look.rgb, traits.x);
mat3x4 skin = bone(joints.x) * weights.x;
if (weights.y > 0.0) skin += bone(joints.y) * weights.y;
if (weights.z + weights.w > 0.0) skin += bone(joints.z) * weights.z + bone(joints.w) * weights.w;
#ifdef EIGHT_JOINTS
for (int at = 0; at < 4; at++) if (weights2[at] > 0.0) skin += bone(joints2[at]) * weights2[at];
#endif
vec3 shift = vec3(0.0), normalShift = vec3(0.0);
#ifdef MORPHS
for (int entry = int(morphs.x); entry < int(morphs.x + morphs.y); entry++) {
  ivec2 at = ivec2(entry * 2 % ${MORPH_TEXTURE_WIDTH}, entry * 2 / ${MORPH_TEXTURE_WIDTH});
  vec4 moved = texelFetch(shifts, at, 0);
  float weight = texelFetch(poses, ivec2(int(moved.w) / 4, int(look.w)), 0)[int(moved.w) % 4];
  shift += moved.xyz * weight;
  normalShift += texelFetch(shifts, at + ivec2(1, 0), 0).xyz * weight;
}
#endif
#ifdef FLAT
vec3 across = normalize(vec3(viewMatrix[0].x, 0.0, viewMatrix[2].x));
float way = sin(place.w) * across.x + cos(place.w) * across.z < -0.01 ? -1.0 : 1.0;
mat3 turn = mat3(across * way, 0.0, 1.0, 0.0, -across.z, 0.0, across.x);
#else
mat3 turn = mat3(cos(place.w), 0.0, -sin(place.w), 0.0, 1.0, 0.0, sin(place.w), 0.0, cos(place.w));
if (posture.xy != vec2(0.0))
  turn *= aboutX(posture.x) * mat3(cos(posture.y), sin(posture.y), 0.0, -sin(posture.y), cos(posture.y), 0.0, 0.0, 0.0, 1.0);
#endif
vec3 posed = vec4(position + shift, 1.0) * skin, posedNormal = vec4(normal + normalShift, 0.0) * skin;
if (posture.w > 0.0) {
  vec3 hips = vec3(0.0, posture.w, 0.0);
  mat3 bend = aboutX(1.45 * (smoothstep(0.8, 1.05, posed.y / posture.w) - 1.0));
  posed = bend * (posed - hips) + hips;
  posedNormal = bend * posedNormal;
}
posed.y -= posture.z;
// A hidden mesh shrinks to a point.
if (size.w * traits.y > 0.0 && texelFetch(masks, ivec2(traits.y - 0.5, size.w), 0).r == 0.0) posed = vec3(0.0);`;

export function poseTexture(poses: Float32Array, bones: number): DataTexture {
  const rows = poses.length / (bones * FLOATS_PER_BONE);
  return Object.assign(new DataTexture(poses, bones * 3, rows, RGBAFormat, FloatType), { needsUpdate: true });
}

/** Any number of one character, skinned on the GPU from rows of a texture, in one draw call for each material. */
export class Batch {
  readonly group = new RestingGroup();
  readonly instances: Instances;

  constructor(
    private readonly skin: Skin,
    private readonly texture: DataTexture,
    capacity: number,
    castsShadow: boolean,
  ) {
    this.instances = new Instances(
      skin.parts.map((part) => part.geometry),
      capacity,
      ATTRIBUTES,
    );
    skin.parts.forEach(({ source, geometry }, index) => {
      const mesh = new Mesh(this.instances.geometries[index], this.skinned(matte(source), geometry));
      mesh.customDepthMaterial = this.skinned(new MeshDepthMaterial(), geometry);
      this.group.add(
        Object.assign(mesh, { frustumCulled: false, castShadow: castsShadow, receiveShadow: castsShadow }),
      );
    });
  }

  commit(): void {
    this.group.visible = this.instances.count > 0;
    this.instances.commit();
  }

  private skinned<M extends Material>(material: M, geometry: BufferGeometry): M {
    const { morphs, masks, isFlat } = this.skin;
    const features = { EIGHT_JOINTS: geometry.hasAttribute("joints2"), MORPHS: morphs, FLAT: isFlat };
    const defines = Object.entries(features)
      .map(([name, isOn]) => (isOn ? `\n#define ${name}` : ""))
      .join("");
    // The textures go in `userData`, where `dispose` will find them.
    Object.assign(material.userData, { poses: this.texture, morphs, masks: masks?.texture });
    material.customProgramCacheKey = () => `skinned ${defines}`;
    material.onBeforeCompile = (shader) => {
      Object.assign(shader.uniforms, {
        poses: { value: this.texture },
        shifts: { value: morphs },
        masks: { value: masks?.texture },
      });
      shader.vertexShader = shader.vertexShader
        .replace("void main() {", `${defines}${DECLARATIONS}\nvoid main() {${SKIN}\n`)
        .replace("#include <skinnormal_vertex>", "objectNormal = turn * (posedNormal / size.xyz);")
        .replace("#include <skinning_vertex>", "transformed = turn * (posed * size.xyz) + place.xyz;");
      shader.fragmentShader = shader.fragmentShader
        .replace("void main() {", "varying vec3 tint;\nvoid main() {")
        .replace("#include <color_fragment>", "$&\ndiffuseColor.rgb *= tint;");
    };
    return material;
  }
}
