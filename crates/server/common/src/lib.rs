//! The small things that several of the server's crates need: time, secrets, rate limits, threads, memory, and events for
//! other nodes.
//!
//! It knows nothing of players or maps, and every other crate of the server may depend on it.

pub mod clock;
mod events;
pub mod memory;
mod rate_limit;
pub mod secrets;
mod threads;

pub use crate::events::{Event, EventBus, Events, Topic};
pub use crate::rate_limit::{Throttle, TokenBucket};
pub use crate::threads::{Alarm, Threads, new_runtime, raise_on_failure};
