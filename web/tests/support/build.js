import { execFileSync } from "node:child_process";
import { resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "../../..");
export const EXECUTABLE = process.env.HOLM_EXECUTABLE ?? resolve(ROOT, "target/release/holm");

export function setup() {
  if (!process.env.HOLM_EXECUTABLE) execFileSync("cargo", ["build", "--release"], { cwd: ROOT, stdio: "inherit" });
}
