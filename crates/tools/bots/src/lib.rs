//! Real clients in bulk, on real sockets, and the benchmark that is made of them.
//!
//! Internal to Holm. Every bot runs the client core: it keeps time, predicts and reconciles. A full one also decodes all that it
//! is told of others, and a light one only reads it.

mod behaviour;
mod bench;
mod swarm;
mod target;
mod transport;
mod visit;

pub use bench::{Bench, InMemoryBot, Report, Workload};
pub use transport::Transport;
pub use visit::{Bots, Summary};
