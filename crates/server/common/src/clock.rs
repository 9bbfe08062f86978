//! The time, for code that a simulation runs too.

use std::sync::Arc;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Instant, SystemTime};

/// Within a simulation's runtime, whose clock is paused, this is the simulated time.
pub fn now() -> Instant {
    tokio::time::Instant::now().into_std()
}

/// Gives the date of an instant.
#[derive(Clone)]
pub struct Clock {
    pub started: Instant,
    /// A simulation's date at its start. With this set, the real date is never read.
    fixed_date_ms: Option<f64>,
    /// How far a test has moved that date. All copies of a clock share it.
    skipped_ms: Arc<AtomicI64>,
}

impl Clock {
    pub fn start(fixed_date_ms: Option<f64>) -> Self {
        Self { started: now(), fixed_date_ms, skipped_ms: Arc::default() }
    }

    /// It moves only a simulation's date.
    pub fn skip(&self, milliseconds: i64) {
        self.skipped_ms.fetch_add(milliseconds, Relaxed);
    }

    pub fn is_simulated(&self) -> bool {
        self.fixed_date_ms.is_some()
    }

    /// In milliseconds since 1970.
    pub fn date_ms(&self, now: Instant) -> f64 {
        match self.fixed_date_ms {
            Some(first) => first + self.skipped_ms.load(Relaxed) as f64 + (now - self.started).as_secs_f64() * 1000.0,
            None => SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64() * 1000.0,
        }
    }

    /// In seconds since 1970.
    pub fn time(&self, now: Instant) -> i64 {
        (self.date_ms(now) / 1000.0) as i64
    }
}
