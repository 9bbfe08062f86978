//! Keeps attempts within an authority's rate limits, across restarts too.

use std::time::{Duration, SystemTime};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::folder::Folder;

/// Let's Encrypt allows five failures for a name in an hour.
const MOST_IN_AN_HOUR: usize = 4;
const HOUR: Duration = Duration::from_secs(3600);

#[derive(Default, Deserialize, Serialize)]
pub(crate) struct Failures {
    /// The last few, oldest first.
    times: Vec<SystemTime>,
    /// When the authority has said to come back.
    pub(crate) not_before: Option<SystemTime>,
}

impl Failures {
    pub(crate) fn read(folder: &Folder) -> Self {
        std::fs::read(&folder.failures).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub(crate) fn write(&self, folder: &Folder) -> Result<()> {
        folder.write(&folder.failures, &serde_json::to_string(self)?)
    }

    pub(crate) fn add(&mut self, time: SystemTime) {
        self.times.drain(..self.times.len().saturating_sub(MOST_IN_AN_HOUR - 1));
        self.times.push(time);
    }

    pub(crate) fn next_attempt(&self) -> SystemTime {
        let by_count = (self.times.len() >= MOST_IN_AN_HOUR).then(|| self.times[0] + HOUR);
        by_count.max(self.not_before).unwrap_or(SystemTime::UNIX_EPOCH)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fifth_attempt_waits_out_the_hour_or_as_long_as_the_authority_asks() {
        let (mut failures, minute) =
            (Failures::default(), |count: u64| SystemTime::UNIX_EPOCH + Duration::from_secs(60 * count));
        let waits = [1, 2, 3, 4, 61].map(|at| {
            failures.add(minute(at));
            failures.next_attempt()
        });
        assert_eq!(waits, [0, 0, 0, 61, 62].map(minute));
        failures.not_before = Some(minute(500));
        assert_eq!(failures.next_attempt(), minute(500));
    }
}
