//! Limits on wrong passwords and codes. They are saved, so they hold across a cluster and a restart.

use holm_common::secrets;
use holm_store::{Batch, FailedAttempts, Time};
use http::StatusCode;

use crate::refusal::{AccountResult, Refusal};
use crate::service::AccountTask;

/// Allows `burst` wrong guesses at once, and then one every `seconds`.
#[derive(Clone)]
pub struct Limit {
    key: String,
    burst: Time,
    seconds: Time,
}

impl Limit {
    /// The strictest limit is keyed by address as well as account, so that one guesser does not lock a player out everywhere.
    pub(crate) fn for_password(address: &str, account: &str) -> Vec<Self> {
        vec![
            Self::new(&format!("guesser {address} {account}"), 5, 60),
            Self::new(&format!("account {account}"), 20, 20),
            // This limit is loose, since a whole school class may share one address.
            Self::new(&format!("address {address}"), 100, 2),
        ]
    }

    pub(crate) fn for_code(address: &str) -> Vec<Self> {
        vec![Self::new(&format!("codes {address}"), 30, 10)]
    }

    fn new(name: &str, burst: Time, seconds: Time) -> Self {
        Self { key: secrets::hash(name), burst, seconds }
    }
}

/// Counts a guess before it is checked, or with a `count` of -1 takes back one that was right.
/// Returns false, and counts nothing, while another node is counting against the same limits.
pub fn count(task: &AccountTask, limits: &[Limit], count: Time) -> AccountResult<bool> {
    // A guesser who is over a limit gets no lease, and so holds nobody up.
    add(task, limits, count)?;
    if task.claim(limits.iter().map(|limit| format!("tries {}", limit.key)))?.is_some() {
        return Ok(false);
    }
    task.store.write(add(task, limits, count)?);
    Ok(true)
}

fn add(task: &AccountTask, limits: &[Limit], count: Time) -> AccountResult<Batch> {
    let mut batch = Batch::default();
    for Limit { key, burst, seconds } in limits {
        let until =
            task.get::<FailedAttempts>(key)?.and_then(|tries| tries.until).unwrap_or(task.time) + count * seconds;
        if count > 0 && until > task.time + burst * seconds {
            let why = "Too many tries. Wait a minute, or ask the staff for a recovery code.";
            return Err(Refusal(StatusCode::TOO_MANY_REQUESTS, why.into()));
        }
        batch.put(key, &FailedAttempts { until: Some(until) });
    }
    Ok(batch)
}
