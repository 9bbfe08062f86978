//! Builds `crates/core/wasm` into `web/core`, which is committed so that building Holm needs no second Rust target.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};
use wasm_bindgen_cli_support::Bindgen;

use crate::shell::{command, output, root, run, succeeds};

const TARGET: &str = "wasm32-unknown-unknown";
const CRATES: [&str; 4] = ["sim", "protocol", "client", "wasm"];
/// The libraries whose versions could change what the core computes or sends.
const LIBRARIES: [&str; 6] = ["glam", "glamx", "libm", "parry3d", "postcard", "wasm-bindgen"];
const HASH_FILE: &str = "web/core/sources.sha256";
/// The oldest conda-forge Rust that has this target and can build the workspace.
const CONDA_RUST: &str = "1.96.0";

pub(crate) fn rebuild() -> Result<()> {
    let mut cargo = cargo_with_target()?;
    cargo.args([
        "build",
        "--locked",
        "--package=holm-wasm",
        "--profile=wasm",
        "--target-dir=target/wasm",
        "--target",
        TARGET,
    ]);
    run(cargo.env("CARGO_ENCODED_RUSTFLAGS", anonymous_paths()?.join("\x1f")))?;

    let mut bindgen = Bindgen::new();
    bindgen.input_path(root().join(format!("target/wasm/{TARGET}/wasm/holm_wasm.wasm"))).out_name("core").web(true)?;
    bindgen.typescript(true).remove_name_section(true).remove_producers_section(true).omit_default_module_path(true);
    bindgen.generate(root().join("web/core"))?;
    fs::remove_file(root().join("web/core/core_bg.wasm.d.ts"))?;
    Ok(fs::write(root().join(HASH_FILE), hash_of_sources()?)?)
}

fn cargo_with_target() -> Result<Command> {
    let libraries = output(&mut command("rustc", &format!("--print target-libdir --target {TARGET}")));
    let prefix = env::home_dir().context("there is no home folder")?.join(".cache/holm/wasm-toolchain");
    let has_conda_rust = prefix.join("bin/rustc").exists();
    if libraries.is_some_and(|path| Path::new(&path).exists())
        || (!has_conda_rust && succeeds(&mut command("rustup", &format!("target add {TARGET}"))))
    {
        return Ok(command("cargo", ""));
    }
    if !has_conda_rust {
        let create =
            format!("create --yes --channel conda-forge rust={CONDA_RUST} rust-std-{TARGET}={CONDA_RUST} --prefix");
        run(command("micromamba", &create).arg(&prefix))
            .context("neither rustup nor micromamba could install the wasm target")?;
    }
    let path = env::var_os("PATH").unwrap_or_default();
    let mut cargo = command(prefix.join("bin/cargo"), "");
    cargo.env("PATH", env::join_paths([prefix.join("bin")].into_iter().chain(env::split_paths(&path)))?);
    Ok(cargo)
}

/// Panic messages hold source paths, which should not depend on who built the file.
fn anonymous_paths() -> Result<Vec<String>> {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    let registries = fs::read_dir(home.context("there is no home folder")?.join("registry/src"))?
        .flatten()
        .map(|entry| entry.path());
    let folders = env::home_dir().into_iter().chain([root().to_owned()]).chain(registries);
    Ok(folders.map(|folder| format!("--remap-path-prefix={}=", folder.display())).collect())
}

fn hash_of_sources() -> Result<String> {
    let read = |path: &Path| fs::read_to_string(path).map(|text| text.replace("\r\n", "\n"));
    let mut hash = Sha256::new();
    let mut paths: Vec<PathBuf> = CRATES.iter().map(|name| root().join("crates/core").join(name).join("src")).collect();
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            let mut entries: Vec<PathBuf> = fs::read_dir(path)?.flatten().map(|entry| entry.path()).collect();
            entries.sort();
            paths.extend(entries);
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            hash.update(read(&path)?);
        }
    }
    for package in read(&root().join("Cargo.lock"))?.split("[[package]]\n") {
        if LIBRARIES.iter().any(|name| package.starts_with(&format!("name = \"{name}\"\n"))) {
            for line in package.lines().take(2) {
                hash.update(line);
            }
        }
    }
    Ok(hash.finalize().iter().map(|byte| format!("{byte:02x}")).chain(["\n".into()]).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_committed_core_was_built_from_these_sources() {
        let committed = fs::read_to_string(root().join(HASH_FILE)).unwrap();
        assert_eq!(committed.trim(), hash_of_sources().unwrap().trim(), "web/core is stale: run `cargo xtask wasm`");
    }
}
