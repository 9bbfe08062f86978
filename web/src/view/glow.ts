/** Spreads the light of what glows. Such materials write their strength into the picture's alpha, so nothing is drawn twice. */
import {
  CustomBlending,
  FramebufferTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  type Material,
  type MeshLambertMaterial,
  type MeshStandardMaterial,
  OneFactor,
  OneMinusSrcColorFactor,
  ShaderMaterial,
  Vector2,
  type WebGLRenderer,
  WebGLRenderTarget,
} from "three";
import { FullScreenQuad } from "three/addons/postprocessing/Pass.js";
import { patch } from "./shaders";

/** Emission starts to glow at the first strength, and glows fully at the second. */
const [LEAST, FULL] = ["0.7", "6.0"];
const SHRINKING = 4;

const VERTEX_SHADER = "varying vec2 at;\nvoid main() { at = uv; gl_Position = vec4(position.xy, 0.0, 1.0); }";
const GATHER = `
uniform sampler2D picture;
uniform vec2 texel;
varying vec2 at;
void main() {
  vec3 sum = vec3(0.0);
  for (int corner = 0; corner < 4; corner++) {
    vec4 seen = texture2D(picture, at + texel * (vec2(corner & 1, corner >> 1) - 0.5) * 0.5);
    sum += seen.rgb * (1.0 - seen.a);
  }
  gl_FragColor = vec4(sum / 4.0, 1.0);
}`;
const SPREAD = `
uniform sampler2D picture;
uniform vec2 texel;
varying vec2 at;
void main() {
  vec3 sum = vec3(0.0);
  for (int level = 1; level <= 4; level++) {
    for (int tap = 0; tap < 4; tap++) {
      float turn = float(tap) * 1.5708 + float(level) * 0.7854;
      sum += textureLod(picture, at + texel * exp2(float(level)) * 0.7 * vec2(cos(turn), sin(turn)), float(level)).rgb;
    }
  }
  gl_FragColor = vec4(min(sum * 0.18, 1.0), 1.0);
}`;

/** It is 1 only while the canvas of a renderer that has a `Glow` is being drawn on. */
const marking = { value: 0 };
const state = { isOn: false, wasSeen: false };

export function glowing(material: MeshLambertMaterial | MeshStandardMaterial): Material {
  const { r, g, b } = material.emissive;
  if (material.transparent || Math.max(r, g, b) * material.emissiveIntensity <= Number(LEAST)) return material;
  material.onBeforeRender = (renderer) => {
    marking.value = Number(state.isOn && renderer.getRenderTarget() === null);
    state.wasSeen = true;
  };
  const peak = "max(totalEmissiveRadiance.r, max(totalEmissiveRadiance.g, totalEmissiveRadiance.b))";
  const mark = `$&\ngl_FragColor.a -= marking * sqrt(clamp((${peak} - ${LEAST}) / (${FULL} - ${LEAST}), 0.0, 1.0));`;
  return patch<Material>(material, "glowing", (shader) => {
    shader.uniforms.marking = marking;
    shader.fragmentShader = `uniform float marking;\n${shader.fragmentShader.replace("#include <dithering_fragment>", mark)}`;
  });
}

export class Glow {
  private readonly size = new Vector2();
  private readonly texel = { value: new Vector2() };
  private readonly small = new WebGLRenderTarget(1, 1, {
    depthBuffer: false,
    generateMipmaps: true,
    minFilter: LinearMipmapLinearFilter,
  });
  private readonly copy = { value: new FramebufferTexture(1, 1) };
  private readonly gather = this.pass(GATHER, this.copy);
  private readonly spread = this.pass(SPREAD, { value: this.small.texture });

  constructor(private readonly renderer: WebGLRenderer) {
    state.isOn = true;
    // It lightens as a screen does, and makes the picture opaque again.
    const blending = { blending: CustomBlending, blendSrc: OneFactor, blendDst: OneMinusSrcColorFactor };
    Object.assign(this.spread.material, blending);
  }

  /** Call it after the scene has been drawn. It does nothing unless something in that glowed. */
  draw(): void {
    if (!state.wasSeen) return;
    state.wasSeen = false;
    const { renderer, copy } = this;
    const { width, height } = renderer.getDrawingBufferSize(this.size);
    if (copy.value.image.width !== width || copy.value.image.height !== height) {
      copy.value.dispose();
      copy.value = Object.assign(new FramebufferTexture(width, height), {
        minFilter: LinearFilter,
        magFilter: LinearFilter,
      });
      this.small.setSize(Math.ceil(width / SHRINKING), Math.ceil(height / SHRINKING));
      this.texel.value.set(1 / this.small.width, 1 / this.small.height);
    }
    renderer.copyFramebufferToTexture(copy.value);
    renderer.autoClear = renderer.info.autoReset = false;
    renderer.setRenderTarget(this.small);
    this.gather.render(renderer);
    renderer.setRenderTarget(null);
    this.spread.render(renderer);
    renderer.autoClear = renderer.info.autoReset = true;
  }

  private pass(fragmentShader: string, picture: { value: unknown }): FullScreenQuad {
    const uniforms = { picture, texel: this.texel };
    return new FullScreenQuad(
      new ShaderMaterial({ uniforms, vertexShader: VERTEX_SHADER, fragmentShader, depthTest: false }),
    );
  }
}
