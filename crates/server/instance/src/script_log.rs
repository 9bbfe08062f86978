//! What scripts have logged, and how they have failed.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use holm_common::TokenBucket;
use holm_engine::EncodedUiEvent;
use holm_protocol::ServerUiEvent;
use holm_script::Failure;

const KEPT_FAILURES: usize = 100;
const KEPT_LINES: usize = 200;
/// A failure that keeps happening is logged once in this long, with a count.
const REPEAT_AFTER: Duration = Duration::from_secs(10);
const LINES_PER_SECOND: f32 = 100.0;

pub struct LoggedFailure {
    pub map: String,
    pub failure: Failure,
    pub count: u64,
    logged: Instant,
    has_logged_change: bool,
}

#[derive(Default)]
pub struct ScriptLog {
    /// Oldest first.
    pub failures: VecDeque<LoggedFailure>,
    pub lines: VecDeque<String>,
    /// Why the latest edit of the world is not running, as the page shows it.
    pub problems: Vec<String>,
    bucket: Option<TokenBucket>,
}

impl ScriptLog {
    /// Notes a failure, and returns whether it was logged rather than counted as a repeat.
    pub(crate) fn fail(&mut self, map: &str, failure: &Failure, now: Instant) -> bool {
        let is_same = |it: &&mut LoggedFailure| it.map == map && it.failure.places.first() == failure.places.first();
        let count = match self.failures.iter_mut().find(is_same) {
            Some(known) => {
                // A runaway handler that is switched off is logged at once, although it fails on the same line. That holds only
                // for the first instance in which it happens, since hundreds may follow.
                let is_news = failure.has_run_away && known.failure != *failure && !known.has_logged_change;
                let is_due = now - known.logged >= REPEAT_AFTER || is_news;
                known.has_logged_change |= is_news;
                (known.count, known.failure) = (known.count + 1, failure.clone());
                if !is_due {
                    return false;
                }
                known.logged = now;
                known.count
            }
            None => {
                self.failures.drain(..self.failures.len().saturating_sub(KEPT_FAILURES - 1));
                self.failures.push_back(LoggedFailure {
                    map: map.into(),
                    failure: failure.clone(),
                    count: 1,
                    logged: now,
                    has_logged_change: false,
                });
                1
            }
        };
        tracing::error!(times = count, "{}", printable(&failure.to_string()));
        true
    }

    pub fn problems_ui_event(&self) -> EncodedUiEvent {
        ServerUiEvent::Problems { problems: self.problems.clone() }.into()
    }

    pub(crate) fn log(&mut self, line: String, now: Instant) {
        if self.bucket.get_or_insert(TokenBucket::new(LINES_PER_SECOND, 2.0 * LINES_PER_SECOND, now)).take(now) {
            tracing::info!("{}", printable(&line));
            self.lines.drain(..self.lines.len().saturating_sub(KEPT_LINES - 1));
            self.lines.push_back(line);
        }
    }
}

/// A script may quote what a player typed, which must not pass for a line of the log or steer the terminal.
fn printable(text: &str) -> String {
    text.chars()
        .flat_map(|letter| if letter.is_control() { letter.escape_default().collect() } else { vec![letter] })
        .collect()
}
