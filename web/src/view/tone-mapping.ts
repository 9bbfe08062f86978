import { CustomToneMapping, ShaderChunk } from "three";

export const TONE_MAPPING = CustomToneMapping;

/** Colours stay as they were painted up to a knee, and then roll off towards white. The usual curves deepen the darks too. */
ShaderChunk.tonemapping_pars_fragment = ShaderChunk.tonemapping_pars_fragment.replace(
  "vec3 CustomToneMapping( vec3 color ) { return color; }",
  `vec3 CustomToneMapping(vec3 colour) {
    colour *= toneMappingExposure;
    float peak = max(colour.r, max(colour.g, colour.b)), excess = max(peak - 0.7, 0.0);
    float rolled = peak - excess + 0.3 * excess / (0.3 + excess);
    return mix(colour * rolled / max(peak, 1e-4), vec3(rolled), 1.0 - 1.0 / (1.0 + 0.3 * (peak - rolled)));
  }`,
);
