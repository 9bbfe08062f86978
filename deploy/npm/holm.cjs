#!/usr/bin/env node
// Runs the executable that npm has installed for this system.
const { spawn } = require("node:child_process");
const { constants } = require("node:os");

const { platform, arch } = process;
const name = `holm-${platform}-${arch}`;
let executable;
try {
  executable = require.resolve(`${name}/holm${platform === "win32" ? ".exe" : ""}`);
} catch {
  console.error(`error: the package ${name} is not installed.`);
  console.error("Either npm was told to leave optional packages out, or Holm has no build for this system.");
  process.exit(1);
}

const holm = spawn(executable, process.argv.slice(2), { stdio: "inherit" });
// Holm saves before it stops, so this process must outlast it. On Windows, Holm hears the console itself, and a signal would kill it.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
  process.on(signal, () => platform === "win32" || holm.kill(signal));
holm.on("error", (error) => {
  console.error(`error: cannot run ${executable}: ${error.message}`);
  process.exit(1);
});
holm.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
