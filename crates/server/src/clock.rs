//! The time, for code that a simulation runs too.

use std::time::Instant;

/// Within a simulation's runtime, whose clock is paused, this is the simulated time.
pub(crate) fn now() -> Instant {
    tokio::time::Instant::now().into_std()
}
