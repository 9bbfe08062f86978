//! Limits on how often something may happen.

use std::collections::HashMap;
use std::time::{Duration, Instant};

const MOST_THROTTLED: usize = 100_000;

/// A token bucket.
pub struct TokenBucket {
    per_second: f32,
    burst: f32,
    left: f32,
    counted: Instant,
}

impl TokenBucket {
    pub fn new(per_second: f32, burst: f32, now: Instant) -> Self {
        Self { per_second, burst, left: burst, counted: now }
    }

    pub(crate) fn is_full(&self, now: Instant) -> bool {
        self.left + now.duration_since(self.counted).as_secs_f32() * self.per_second >= self.burst
    }

    pub fn owe(&mut self, count: f32) {
        self.left -= count;
    }

    pub fn take(&mut self, now: Instant) -> bool {
        self.take_many(1.0, now)
    }

    pub fn take_many(&mut self, count: f32, now: Instant) -> bool {
        let seconds = now.duration_since(std::mem::replace(&mut self.counted, now)).as_secs_f32();
        self.left = (self.left + seconds * self.per_second).min(self.burst);
        let is_allowed = self.left >= count;
        self.left -= f32::from(is_allowed) * count;
        is_allowed
    }
}

/// A token bucket for each of many keys.
pub struct Throttle {
    per_second: f32,
    burst: f32,
    allowances: HashMap<String, TokenBucket>,
    swept: Option<Instant>,
}

impl Throttle {
    pub fn new(per_second: f32, burst: f32) -> Self {
        Self { per_second, burst, allowances: HashMap::new(), swept: None }
    }

    pub fn take(&mut self, key: &str, now: Instant) -> bool {
        if self.swept.is_none_or(|last| now - last > Duration::from_secs(60)) {
            self.allowances.retain(|_, bucket| !bucket.is_full(now));
            self.swept = Some(now);
        }
        let has_room = self.allowances.len() < MOST_THROTTLED || self.allowances.contains_key(key);
        let fresh = TokenBucket::new(self.per_second, self.burst, now);
        has_room && self.allowances.entry(key.into()).or_insert(fresh).take(now)
    }
}
