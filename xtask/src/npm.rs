//! The npm packages of a release: one with the executable for each system, and `holm`, which runs whichever npm has installed.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::shell::{command, root, run};
use crate::trial::try_commands;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// Each system's names in Rust, and then in Node.
const SYSTEMS: [(&str, &str, &str, &str); 5] = [
    ("linux", "x86_64", "linux", "x64"),
    ("linux", "aarch64", "linux", "arm64"),
    ("macos", "x86_64", "darwin", "x64"),
    ("macos", "aarch64", "darwin", "arm64"),
    ("windows", "x86_64", "win32", "x64"),
];

fn own_system() -> Result<(&'static str, &'static str)> {
    let system = SYSTEMS.iter().find(|(os, arch, ..)| (*os, *arch) == (OS, ARCH));
    system.map(|(.., os, cpu)| (*os, *cpu)).context("there is no npm package for this system")
}

fn destination() -> PathBuf {
    root().join("target/dist")
}

pub(crate) fn pack(executable: &Path) -> Result<()> {
    let (os, cpu) = own_system()?;
    let description = format!("Holm's executable for {os} on {cpu}");
    let own = json!({ "name": format!("holm-{os}-{cpu}"), "description": description, "os": [os], "cpu": [cpu] });
    pack_one(own, &[(executable, &format!("holm{EXE_SUFFIX}"))])?;

    let systems = SYSTEMS.iter().map(|(.., os, cpu)| (format!("holm-{os}-{cpu}"), VERSION.into()));
    let launcher = json!({
        "name": "holm",
        "description": "Turns a folder of ordinary files into a multiplayer 3D world that people join by opening a link",
        "bin": { "holm": "holm.cjs" },
        "optionalDependencies": Value::Object(systems.collect()),
    });
    pack_one(launcher, &[(&root().join("deploy/npm/holm.cjs"), "holm.cjs"), (&root().join("README.md"), "README.md")])
}

/// Each file is given with its name in the package.
fn pack_one(mut manifest: Value, files: &[(&Path, &str)]) -> Result<()> {
    let stage = tempfile::tempdir()?;
    (manifest["version"], manifest["license"]) = (VERSION.into(), env!("CARGO_PKG_LICENSE").into());
    fs::write(stage.path().join("package.json"), format!("{manifest:#}\n"))?;
    for (from, name) in files {
        fs::copy(from, stage.path().join(name))?;
    }
    for licence in ["LICENSE-MIT", "LICENSE-APACHE"] {
        fs::copy(root().join(licence), stage.path().join(licence))?;
    }
    run(command("npm", "pack --silent --pack-destination").arg(destination()).current_dir(stage.path()))
}

/// Installs the packages from their files into an empty folder, with no registry, and tries them.
pub(crate) fn check() -> Result<()> {
    let (folder, (os, cpu)) = (tempfile::tempdir()?, own_system()?);
    let tarballs =
        ["holm".into(), format!("holm-{os}-{cpu}")].map(|name| destination().join(format!("{name}-{VERSION}.tgz")));
    fs::write(folder.path().join("package.json"), "{}")?;
    run(command("npm", "install --offline --no-audit --no-fund").args(tarballs).current_dir(folder.path()))?;
    run(command("npx", "--no -- holm --version").current_dir(folder.path()))?;
    if cfg!(windows) {
        // There the trial could end only the launcher, and not the server that it has started.
        return run(command("npx", "--no -- holm new mine").current_dir(folder.path()));
    }
    try_commands(folder.path(), || command(folder.path().join("node_modules/.bin/holm"), ""))
}
