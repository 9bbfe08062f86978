import type { Material, WebGLProgramParametersWithUniforms } from "three";

/** Changes a built-in material's shader, after any earlier changes. Materials whose keys are the same share a program. */
export function patch<M extends Material>(
  material: M,
  key: string,
  change: (shader: WebGLProgramParametersWithUniforms) => void,
): M {
  const earlier = material.onBeforeCompile;
  material.userData.patches = `${material.userData.patches ?? ""}${key};`;
  material.customProgramCacheKey = () => material.userData.patches;
  material.onBeforeCompile = (shader, renderer) => {
    earlier.call(material, shader, renderer);
    change(shader);
  };
  return material;
}
