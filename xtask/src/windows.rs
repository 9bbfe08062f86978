//! Builds for Windows with mingw-w64 on Linux, and tries the result under Wine.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{command, output, root, run, succeeds};
use crate::trial::try_commands;

const TARGET: &str = "x86_64-pc-windows-gnu";
const PROGRAMS: [(&str, &str); 2] = [("x86_64-w64-mingw32-g++", "g++-mingw-w64-x86-64"), ("wine", "wine")];

pub(crate) fn check() -> Result<()> {
    for (program, package) in PROGRAMS {
        which::which(program).with_context(|| format!("this check needs {program}, from the package {package}"))?;
    }
    let mut cargo = command("cargo", &format!("build --locked --target-dir target/windows --target {TARGET}"));
    provide_standard_library(&mut cargo)?;
    run(cargo.env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_INCREMENTAL", "0"))?;

    // A prefix has a link to the root of the file system, which tools that walk the repository would follow.
    let prefix = tempfile::tempdir()?;
    let wine = |program: &Path| {
        let mut wine = Command::new("wine");
        wine.arg(program).env("WINEPREFIX", prefix.path()).env("WINEDEBUG", "-all");
        wine
    };
    run(&mut wine(Path::new("wineboot")))?;
    let library = prefix.path().join("drive_c/windows/system32/bcryptprimitives.dll");
    if !library.exists() {
        run(command("x86_64-w64-mingw32-gcc", "-shared xtask/src/process_prng.c -o").arg(library))?;
    }
    let folder = tempfile::tempdir()?;
    try_commands(folder.path(), || wine(&root().join(format!("target/windows/{TARGET}/debug/holm.exe"))))
}

/// Takes the standard library from rustup, or failing that has cargo build it from conda-forge's copy of its source.
fn provide_standard_library(cargo: &mut Command) -> Result<()> {
    let libraries = output(&mut command("rustc", &format!("--print target-libdir --target {TARGET}")));
    if libraries.is_some_and(|path| Path::new(&path).exists())
        || succeeds(&mut command("rustup", &format!("target add {TARGET}")))
    {
        return Ok(());
    }
    let prefix = root().join("target/windows/rust-src");
    if !prefix.exists() {
        let version = output(&mut command("rustc", "--version")).context("cannot run rustc")?;
        let package = format!("rust-src={}", version.split(' ').nth(1).unwrap_or_default());
        run(command("micromamba", "create --yes --no-deps --channel conda-forge --prefix").arg(&prefix).arg(package))
            .context("neither rustup nor micromamba could provide the standard library for Windows")?;
    }
    let source = prefix.join("lib/rustlib/src/rust/library");
    cargo.arg("-Zbuild-std").env("RUSTC_BOOTSTRAP", "1").env("__CARGO_TESTS_ONLY_SRC_ROOT", source);
    Ok(())
}
