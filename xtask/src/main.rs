//! The project's chores: `cargo xtask test` and `cargo xtask wasm`.

mod shell;
mod suite;
mod wasm;

use anyhow::{Result, bail};

const USAGE: &str = "usage: cargo xtask <command>

  test   install what the tests need, then lint, type-check and test everything
  wasm   rebuild the committed wasm core in web/core";

fn main() -> Result<()> {
    match std::env::args().nth(1).as_deref() {
        Some("test") => suite::run(),
        Some("wasm") => wasm::rebuild(),
        _ => bail!("{USAGE}"),
    }
}
