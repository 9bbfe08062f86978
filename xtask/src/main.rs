//! The project's chores: `cargo xtask test` and `cargo xtask wasm`.

mod shell;
mod suite;
mod wasm;

use std::process::ExitCode;

use anyhow::anyhow;

const USAGE: &str = "usage: cargo xtask <command>

  test   install what the tests need, then lint, type-check and test everything
  wasm   rebuild the committed wasm core in web/core";

fn main() -> ExitCode {
    let result = match std::env::args().nth(1).as_deref() {
        Some("test") => suite::run(),
        Some("wasm") => wasm::rebuild(),
        _ => Err(anyhow!("{USAGE}")),
    };
    result.inspect_err(|error| eprintln!("error: {error:#}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
