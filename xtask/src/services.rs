//! PostgreSQL and NATS on loopback, for trying a cluster, and for the tests and benchmarks that are not in Rust.

use anyhow::{Context, Result};
use holm_testbed::{Nats, Postgres, find_nats, find_postgres};

use crate::packages::provide;

/// Provides PostgreSQL and NATS. Returns whether both are there.
pub(crate) fn install() -> bool {
    provide("postgresql", find_postgres).and(provide("nats-server", find_nats)).is_some()
}

pub(crate) fn run() -> Result<()> {
    install();
    let (postgres, nats) = Postgres::new().zip(Nats::new()).context("put `initdb` and `nats-server` on the PATH")?;
    println!("--database {} --nats {}", postgres.url(), nats.url());
    let ids = [postgres.process_id(), nats.process_id()].map(Option::unwrap_or_default);
    println!("Processes {} and {}. Enter stops both, and deletes the data.", ids[0], ids[1]);
    Ok(std::io::stdin().read_line(&mut String::new()).map(drop)?)
}
