//! Limits on wrong passwords and codes. They are saved, so they hold across a cluster and a restart.

use axum::http::StatusCode;
use holm_store::{Batch, FailedAttempts, Time};

use super::{AccountResult, AccountTask, Refusal};
use crate::text;

/// So many wrong guesses at once, and then one in so many seconds.
#[derive(Clone)]
pub(crate) struct Limit {
    key: String,
    burst: Time,
    seconds: Time,
}

impl Limit {
    /// The first is by address too, so that one guesser does not lock a player out everywhere.
    pub(crate) fn for_password(address: &str, account: &str) -> Vec<Self> {
        vec![
            Self::new(&format!("guesser {address} {account}"), 5, 60),
            Self::new(&format!("account {account}"), 20, 20),
            // A class shares one address.
            Self::new(&format!("address {address}"), 100, 2),
        ]
    }

    pub(crate) fn for_code(address: &str) -> Vec<Self> {
        vec![Self::new(&format!("codes {address}"), 30, 10)]
    }

    fn new(name: &str, burst: Time, seconds: Time) -> Self {
        Self { key: text::hash(name), burst, seconds }
    }
}

impl AccountTask<'_> {
    /// Counts a guess before it is checked, or with a `count` of -1 takes back one that was right.
    /// Returns false, and counts nothing, while another node is counting against the same limits.
    pub(crate) fn count_tries(&self, limits: &[Limit], count: Time) -> AccountResult<bool> {
        // A guesser who is over a limit gets no lease, and so holds nobody up.
        self.add_tries(limits, count)?;
        if self.claim(limits.iter().map(|limit| format!("tries {}", limit.key)))?.is_some() {
            return Ok(false);
        }
        self.shared.store.write(self.add_tries(limits, count)?);
        Ok(true)
    }

    fn add_tries(&self, limits: &[Limit], count: Time) -> AccountResult<Batch> {
        let mut batch = Batch::default();
        for Limit { key, burst, seconds } in limits {
            let until =
                self.get::<FailedAttempts>(key)?.and_then(|tries| tries.until).unwrap_or(self.time) + count * seconds;
            if count > 0 && until > self.time + burst * seconds {
                let why = "Too many tries. Wait a minute, or ask the staff for a recovery code.";
                return Err(Refusal(StatusCode::TOO_MANY_REQUESTS, why.into()));
            }
            batch.put(key, &FailedAttempts { until: Some(until) });
        }
        Ok(batch)
    }
}
