//! The project's build, test and release tasks, which run as `cargo xtask`.

mod dist;
mod packages;
mod services;
mod shell;
mod suite;
mod wasm;

use std::process::ExitCode;

use anyhow::anyhow;

const USAGE: &str = "usage: cargo xtask <command>

  test            install what the tests need, then lint, type-check and test everything
  wasm            rebuild the committed wasm core in web/core
  services        run PostgreSQL and NATS on loopback, for trying a cluster
  dist            build the archive of a release, in target/dist
  check-dist      unpack that archive elsewhere, and try it with nothing on the PATH
  check-install   do the same with `cargo install --git` of the last commit";

fn main() -> ExitCode {
    let result = match std::env::args().nth(1).as_deref() {
        Some("test") => suite::run(),
        Some("wasm") => wasm::rebuild(),
        Some("services") => services::run(),
        Some("dist") => dist::build(),
        Some("check-dist") => dist::check_archive(),
        Some("check-install") => dist::check_install(),
        _ => Err(anyhow!("{USAGE}")),
    };
    result.inspect_err(|error| eprintln!("error: {error:#}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
