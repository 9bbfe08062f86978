use std::time::Instant;

/// A token bucket.
pub(crate) struct Allowance {
    per_second: f32,
    burst: f32,
    left: f32,
    counted: Instant,
}

impl Allowance {
    pub(crate) fn new(per_second: f32, burst: f32, now: Instant) -> Self {
        Self { per_second, burst, left: burst, counted: now }
    }

    pub(crate) fn is_full(&self, now: Instant) -> bool {
        self.left + now.duration_since(self.counted).as_secs_f32() * self.per_second >= self.burst
    }

    pub(crate) fn refund(&mut self) {
        self.left += 1.0;
    }

    pub(crate) fn take(&mut self, now: Instant) -> bool {
        let seconds = now.duration_since(std::mem::replace(&mut self.counted, now)).as_secs_f32();
        self.left = (self.left + seconds * self.per_second).min(self.burst);
        let is_allowed = self.left >= 1.0;
        self.left -= f32::from(is_allowed);
        is_allowed
    }
}
