//! Real clients in bulk, on real sockets, and the benchmark that is made of them.
//!
//! Internal to Holm. Every bot runs the whole client core: it predicts, reconciles and decodes all that it is sent.

mod behaviour;
mod bench;
mod socket;
mod swarm;
mod target;
mod visit;

pub use bench::{Bench, Report, Workload};
pub use visit::{Bots, Summary};
