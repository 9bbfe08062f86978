//! The archive of a release, and the checks that it and `cargo install` each give an executable that needs nothing else.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::npm;
use crate::shell::{command, output, root, run};
use crate::trial::try_alone;

const COMPANIONS: [&str; 3] = ["README.md", "LICENSE-MIT", "LICENSE-APACHE"];

fn name() -> String {
    format!("holm-{}-{OS}-{ARCH}", env!("CARGO_PKG_VERSION"))
}

fn archive() -> PathBuf {
    root().join("target/dist").join(name() + if cfg!(windows) { ".zip" } else { ".tar.gz" })
}

/// Prefers Windows's own `tar`, which can make a zip, since Git's may come before it on the PATH.
fn tar(arguments: &str) -> Command {
    let own =
        std::env::var_os("SystemRoot").filter(|_| cfg!(windows)).map(|it| Path::new(&it).join("System32/tar.exe"));
    command(own.unwrap_or("tar".into()), arguments)
}

pub(crate) fn build() -> Result<()> {
    let (executable, stage) = (build_executable()?, tempfile::tempdir()?);
    let folder = stage.path().join(name());
    fs::create_dir(&folder)?;
    fs::copy(&executable, folder.join(format!("holm{EXE_SUFFIX}")))?;
    COMPANIONS.iter().try_for_each(|file| fs::copy(root().join(file), folder.join(file)).map(drop))?;
    ["docs", "deploy"].iter().try_for_each(|part| copy_folder(&root().join(part), &folder.join(part)))?;
    fs::create_dir_all(root().join("target/dist"))?;
    run(tar("-a -c -f").arg(archive()).arg(name()).current_dir(stage.path()))?;
    println!("Made {}, whose executable has {} MB", archive().display(), executable.metadata()?.len() / 1_000_000);
    npm::pack(&executable)
}

/// The C runtime is linked statically, so that the executable starts on an older Linux and on a bare Windows. macOS allows only
/// its own, which every Mac has.
fn build_executable() -> Result<PathBuf> {
    let host = output(&mut command("rustc", "--print host-tuple")).context("cannot run rustc")?;
    // With a target named, the flag is kept from build scripts and macros, which cannot take it.
    let mut cargo = command("cargo", &format!("build --release --locked --target-dir target --target {host}"));
    if !cfg!(target_os = "macos") {
        cargo.env("RUSTFLAGS", "-C target-feature=+crt-static");
    }
    run(&mut cargo)?;
    Ok(root().join(format!("target/{host}/release/holm{EXE_SUFFIX}")))
}

/// Hidden files are left out, since `deploy/.env` holds a password.
fn copy_folder(from: &Path, to: &Path) -> std::io::Result<()> {
    fs::create_dir(to)?;
    for entry in from.read_dir()?.flatten().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy_folder(&from, &to)? } else { fs::copy(from, to).map(drop)? }
    }
    Ok(())
}

pub(crate) fn check_archive() -> Result<()> {
    ensure!(archive().exists(), "there is no {}: run `cargo xtask dist` first", archive().display());
    let folder = tempfile::tempdir()?;
    run(tar("-x -f").arg(archive()).current_dir(folder.path()))?;
    try_alone(&folder.path().join(name()).join(format!("holm{EXE_SUFFIX}")))?;
    npm::check()
}

/// Checks that `cargo install` of the last commit gives a working executable.
pub(crate) fn check_install() -> Result<()> {
    let (folder, path) = (tempfile::tempdir()?, root().to_string_lossy().replace('\\', "/"));
    let url = format!("file:///{}", path.trim_start_matches('/'));
    let mut install = command("cargo", "install --locked holm --git");
    install.arg(url).arg("--root").arg(folder.path()).arg("--target-dir").arg(root().join("target"));
    run(install.current_dir(folder.path()))?;
    try_alone(&folder.path().join(format!("bin/holm{EXE_SUFFIX}")))
}
