//! The project's build, test and release tasks, which run as `cargo xtask`.

mod browsers;
mod dist;
mod npm;
mod packages;
mod services;
mod shell;
mod suite;
mod trial;
mod wasm;
mod windows;

use std::process::ExitCode;

use anyhow::anyhow;

const USAGE: &str = "usage: cargo xtask <command>

  test            install what the tests need, then lint, type-check and test everything
  wasm            rebuild the committed wasm core in web/core
  services        run PostgreSQL and NATS on loopback, for trying a cluster
  dist            build the archive and the npm packages of a release, in target/dist
  check-dist      install each of those in an empty folder, and try it
  check-install   do the same with `cargo install --git` of the last commit
  check-windows   build for Windows with mingw-w64, and try that under Wine";

fn main() -> ExitCode {
    let result = match std::env::args().nth(1).as_deref() {
        Some("test") => suite::run(),
        Some("wasm") => wasm::rebuild(),
        Some("services") => services::run(),
        Some("dist") => dist::build(),
        Some("check-dist") => dist::check_archive(),
        Some("check-install") => dist::check_install(),
        Some("check-windows") => windows::check(),
        _ => Err(anyhow!("{USAGE}")),
    };
    result.inspect_err(|error| eprintln!("error: {error:#}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
