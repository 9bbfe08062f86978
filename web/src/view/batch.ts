import { type BufferGeometry, type DataTexture, type Material, Mesh, MeshDepthMaterial } from "three";
import { Instances } from "./instances";
import { trianglesOf } from "./levels";
import { isShadowless, materialFor } from "./materials";
import { RestingGroup } from "./resting-group";
import type { Skin } from "./rig";
import { patch } from "./shaders";
import { skinned } from "./skinning";

const ATTRIBUTES = ["place", "look", "size", "posture"];
export const FLOATS_PER_CHARACTER = ATTRIBUTES.length * 4;

const DECLARATIONS = `
uniform highp sampler2D masks;
attribute vec2 traits; // whether it is tinted, and its mesh's column of masks, counted from 1
attribute vec4 place; // position, yaw
attribute vec4 look; // tint, row of poses
attribute vec4 size; // scale, row of masks
attribute vec4 posture; // pitch, roll, how far it is lowered, and the height at which its legs bend forwards
varying vec3 tint;
mat3 aboutX(float angle) {
  return mat3(1.0, 0.0, 0.0, 0.0, cos(angle), sin(angle), 0.0, -sin(angle), cos(angle));
}`;

const PLACE = `
tint = mix(vec3(1.0), look.rgb, traits.x);
#ifdef FLAT
vec3 across = normalize(vec3(viewMatrix[0].x, 0.0, viewMatrix[2].x));
float way = sin(place.w) * across.x + cos(place.w) * across.z < -0.01 ? -1.0 : 1.0;
mat3 turn = mat3(across * way, 0.0, 1.0, 0.0, -across.z, 0.0, across.x);
#else
mat3 turn = mat3(cos(place.w), 0.0, -sin(place.w), 0.0, 1.0, 0.0, sin(place.w), 0.0, cos(place.w));
if (posture.xy != vec2(0.0))
  turn *= aboutX(posture.x) * mat3(cos(posture.y), sin(posture.y), 0.0, -sin(posture.y), cos(posture.y), 0.0, 0.0, 0.0, 1.0);
#endif
if (posture.w > 0.0) {
  vec3 hips = vec3(0.0, posture.w, 0.0);
  mat3 bend = aboutX(1.45 * (smoothstep(0.8, 1.05, posed.y / posture.w) - 1.0));
  posed = bend * (posed - hips) + hips;
  posedNormal = bend * posedNormal;
}
posed.y -= posture.z;
// A hidden mesh shrinks to a point.
if (size.w * traits.y > 0.0 && texelFetch(masks, ivec2(traits.y - 0.5, size.w), 0).r == 0.0) posed = vec3(0.0);
posed = turn * (posed * size.xyz) + place.xyz;
posedNormal = turn * (posedNormal / size.xyz);
posedTangent = turn * posedTangent;`;

/** Any number of one character, skinned on the GPU from rows of a texture, in one draw call for each material. */
export class Batch {
  readonly group = new RestingGroup();
  readonly instances: Instances;
  /** How many one character takes, with its shadow. */
  readonly triangles: number;

  constructor(
    private readonly skin: Skin,
    private readonly texture: DataTexture,
    capacity: number,
    castsShadow: boolean,
  ) {
    this.triangles = trianglesOf(skin.parts) * (castsShadow ? 2 : 1);
    this.instances = new Instances(
      skin.parts.map((part) => part.geometry),
      capacity,
      ATTRIBUTES,
    );
    skin.parts.forEach(({ source, geometry }, index) => {
      const mesh = new Mesh(this.instances.geometries[index], this.skinned(materialFor(source), geometry));
      mesh.customDepthMaterial = this.skinned(new MeshDepthMaterial(), geometry);
      this.group.add(
        Object.assign(mesh, {
          frustumCulled: false,
          castShadow: castsShadow && !isShadowless(mesh.material),
          receiveShadow: castsShadow,
        }),
      );
    });
  }

  commit(): void {
    this.group.visible = this.instances.count > 0;
    this.instances.commit();
  }

  private skinned<M extends Material>(material: M, geometry: BufferGeometry): M {
    const { morphs, masks, isFlat } = this.skin;
    const declarations = `${isFlat ? "\n#define FLAT" : ""}${DECLARATIONS}`;
    skinned(material, geometry, this.texture, morphs, {
      key: `batch ${isFlat}`,
      declarations,
      row: "int(look.w)",
      place: PLACE,
    });
    material.userData.masks = masks?.texture;
    return patch(material, "tinted", (shader) => {
      shader.uniforms.masks = { value: masks?.texture };
      shader.fragmentShader = shader.fragmentShader
        .replace("void main() {", "varying vec3 tint;\nvoid main() {")
        .replace("#include <color_fragment>", "$&\ndiffuseColor.rgb *= tint;");
    });
  }
}
