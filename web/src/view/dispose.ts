import { InstancedMesh, Light, type Material, type Mesh, type Object3D, ShaderMaterial, Texture } from "three";

/** Frees all that an object and its descendants hold on the GPU. */
export function dispose(root: Object3D): void {
  root.traverse((object) => {
    const { geometry, material, customDepthMaterial } = object as Partial<Mesh>;
    geometry?.dispose();
    for (const each of [material ?? [], customDepthMaterial ?? []].flat()) disposeMaterial(each);
    if (object instanceof Light || object instanceof InstancedMesh) object.dispose();
  });
}

export function disposeMaterial(material: Material): void {
  const uniforms = material instanceof ShaderMaterial ? Object.values(material.uniforms).map((it) => it.value) : [];
  for (const value of [...Object.values(material), ...Object.values(material.userData), ...uniforms]) {
    if (value instanceof Texture) value.dispose();
  }
  material.dispose();
}
