declare module "gltf-validator" {
  interface Report {
    issues: { numErrors: number; numWarnings: number; messages: unknown[] };
    info: { totalTriangleCount: number; materialCount: number };
  }
  export function validateBytes(bytes: Uint8Array): Promise<Report>;
}
