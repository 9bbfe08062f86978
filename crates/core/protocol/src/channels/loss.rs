//! Estimates how many datagrams a link loses, and so how often each slice must be sent.

/// The counts are halved at this many slices, so that the estimate follows the link over about 20 seconds.
const MOST_SENT: f32 = 512.0;
/// Above each share of loss, a slice is sent one more time. All its copies are then lost about once an hour at most, up to
/// a loss of 6%.
const THRESHOLDS: [f32; 3] = [0.001, 0.003, 0.015];

pub(super) struct LossEstimate {
    sent: f32,
    missed: f32,
    /// The client's own count, as it last reported it.
    reported: u8,
}

impl Default for LossEstimate {
    /// A link counts as a poor one until it has shown otherwise.
    fn default() -> Self {
        Self { sent: 2.0, missed: 0.1, reported: 0 }
    }
}

impl LossEstimate {
    pub(super) fn count_sent(&mut self) {
        self.sent += 1.0;
        if self.sent >= MOST_SENT {
            (self.sent, self.missed) = (self.sent / 2.0, self.missed / 2.0);
        }
    }

    /// A report that has been overtaken by a newer one is ignored.
    pub(super) fn note_report(&mut self, missed: u8) {
        if let Ok(more) = i8::try_from(missed.wrapping_sub(self.reported)) {
            (self.missed, self.reported) = ((self.missed + f32::from(more)).min(self.sent), missed);
        }
    }

    /// How many times a slice is sent, unless it is confirmed first.
    pub(super) fn copies(&self) -> usize {
        1 + THRESHOLDS.iter().filter(|share| self.missed > *share * self.sent).count()
    }
}
