import { DataTexture, FloatType, Group, type Material, Mesh, MeshDepthMaterial, RGBAFormat } from "three";
import { type Character, FLOATS_PER_BONE } from "./bake";
import { Instances } from "./instances";
import { matte } from "./models";

const DECLARATIONS = `
uniform highp sampler2D poses;
attribute vec4 joints, weights;
attribute vec4 place; // position, yaw
attribute vec4 look; // tint, row of poses
mat3x4 bone(float joint) {
  ivec2 at = ivec2(int(joint) * 3, int(look.w));
  return mat3x4(texelFetch(poses, at, 0), texelFetch(poses, at + ivec2(1, 0), 0), texelFetch(poses, at + ivec2(2, 0), 0));
}`;

const SKIN = `
mat3x4 skin = bone(joints.x) * weights.x;
if (weights.y > 0.0) skin += bone(joints.y) * weights.y;
if (weights.z + weights.w > 0.0) skin += bone(joints.z) * weights.z + bone(joints.w) * weights.w;
mat3 turn = mat3(cos(place.w), 0.0, -sin(place.w), 0.0, 1.0, 0.0, sin(place.w), 0.0, cos(place.w));`;

export function poseTexture(poses: Float32Array, bones: number): DataTexture {
  const rows = poses.length / (bones * FLOATS_PER_BONE);
  return Object.assign(new DataTexture(poses, bones * 3, rows, RGBAFormat, FloatType), { needsUpdate: true });
}

/** Any number of one character, skinned on the GPU from rows of a texture, in one draw call for each material. */
export class Batch {
  readonly group = new Group();
  readonly instances: Instances;

  constructor(
    parts: Character["parts"],
    private readonly texture: DataTexture,
    capacity: number,
    castsShadow: boolean,
  ) {
    this.instances = new Instances(
      parts.map((part) => part.geometry),
      capacity,
    );
    parts.forEach(({ source, isTinted }, index) => {
      const mesh = new Mesh(this.instances.geometries[index], this.skinned(matte(source), isTinted));
      mesh.customDepthMaterial = this.skinned(new MeshDepthMaterial(), false);
      this.group.add(
        Object.assign(mesh, { frustumCulled: false, castShadow: castsShadow, receiveShadow: castsShadow }),
      );
    });
  }

  commit(): void {
    this.group.visible = this.instances.count > 0;
    this.instances.commit();
  }

  private skinned<M extends Material>(material: M, isTinted: boolean): M {
    // Where `dispose` will find it.
    material.userData.poses = this.texture;
    material.customProgramCacheKey = () => `skinned ${isTinted}`;
    material.onBeforeCompile = (shader) => {
      shader.uniforms.poses = { value: this.texture };
      shader.vertexShader = shader.vertexShader
        .replace("void main() {", `${DECLARATIONS}\nvarying vec3 tint;\nvoid main() {${SKIN}\ntint = look.rgb;`)
        .replace("#include <skinnormal_vertex>", "objectNormal = turn * (vec4(objectNormal, 0.0) * skin);")
        .replace("#include <skinning_vertex>", "transformed = turn * (vec4(transformed, 1.0) * skin) + place.xyz;");
      shader.fragmentShader = shader.fragmentShader
        .replace("void main() {", "varying vec3 tint;\nvoid main() {")
        .replace("#include <color_fragment>", `$&\n${isTinted ? "diffuseColor.rgb *= tint;" : ""}`);
    };
    return material;
  }
}
