//! Bundles `web/` under `OUT_DIR`, and lists the result for the server to embed.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};

const SOURCES: [&str; 10] = [
    "package.json",
    "package-lock.json",
    "vite.config.js",
    "index.html",
    "admin.html",
    "viewer.html",
    "editor.html",
    "src",
    "core",
    "../crates/core/script/runtime/ghost.ts",
];
const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

fn main() {
    if let Err(error) = bundle() {
        for line in format!("{error:#}").lines() {
            println!("cargo::error={line}");
        }
    }
}

fn bundle() -> Result<()> {
    let web = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("../../../web");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let copy = out.join("web");
    check_node()?;

    for name in SOURCES {
        println!("cargo::rerun-if-changed={}", web.join(name).display());
        mirror(&web.join(name), &copy.join(name)).with_context(|| format!("cannot copy web/{name}"))?;
    }
    let (lock, installed) = (fs::read(copy.join("package-lock.json"))?, copy.join("installed-lock.json"));
    if fs::read(&installed).ok().as_ref() != Some(&lock) {
        run(&copy, NPM, &["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"])?;
        fs::write(installed, lock)?;
    }
    run(&copy, "node", &["node_modules/vite/bin/vite.js", "build"])?;

    let mut list = String::new();
    for entry in fs::read_dir(copy.join("dist/assets"))? {
        let entry = entry?;
        writeln!(
            list,
            "({:?}, include_bytes!({:?})),",
            format!("assets/{}", entry.file_name().display()),
            entry.path()
        )?;
    }
    Ok(fs::write(out.join("client_files.rs"), format!("&[{list}]"))?)
}

fn check_node() -> Result<()> {
    let advice = "Building Holm needs Node.js 20 from 20.19 on, or 22.12 or newer, with npm (https://nodejs.org). Running it does not.";
    let Ok(output) = Command::new("node").arg("--version").output() else { bail!("`node` was not found. {advice}") };
    let version = String::from_utf8_lossy(&output.stdout);
    let numbers: Vec<u32> =
        version.trim().trim_start_matches('v').split('.').filter_map(|part| part.parse().ok()).collect();
    // These are the versions that Vite runs on.
    ensure!(
        matches!(numbers[..], [20, (19..), ..] | [22, (12..), ..] | [(23..), ..]),
        "This is Node.js {}. {advice}",
        version.trim()
    );
    Ok(())
}

fn mirror(from: &Path, to: &Path) -> std::io::Result<()> {
    if from.is_file() {
        fs::create_dir_all(to.with_file_name(""))?;
        return fs::write(to, fs::read(from)?);
    }
    if to.exists() {
        fs::remove_dir_all(to)?;
    }
    fs::create_dir(to)?;
    fs::read_dir(from)?.try_for_each(|entry| entry.and_then(|entry| mirror(&entry.path(), &to.join(entry.file_name()))))
}

fn run(folder: &Path, program: &str, arguments: &[&str]) -> Result<()> {
    let command = format!("{program} {}", arguments.join(" "));
    let output = Command::new(program)
        .args(arguments)
        .current_dir(folder)
        .output()
        .with_context(|| format!("cannot run `{command}`"))?;
    ensure!(
        output.status.success(),
        "`{command}` failed:\n{}",
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
    );
    Ok(())
}
