// Prints the Khronos validator's errors for each file in a folder, and exits with 1 if there are any.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const validator = createRequire(new URL("../../../../art/", import.meta.url))("gltf-validator");
const folder = process.argv[2];
for (const name of readdirSync(folder)) {
  const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(join(folder, name))));
  for (const { code, pointer, message } of issues.messages.filter((it) => it.severity === 0).slice(0, 2)) {
    console.log(`${name}: ${code} at ${pointer}: ${message}`);
    process.exitCode = 1;
  }
}
