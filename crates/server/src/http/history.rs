//! The last few minutes of the figures that `/metrics` has, for the charts of `/admin`.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::lock;
use crate::shared::Shared;

const KEPT_SAMPLES: usize = 300;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Sample {
    /// In milliseconds since 1970.
    time: u64,
    players: usize,
    tick_mean_ms: f64,
    tick_p99_ms: f64,
    sent_bytes: f64,
    inputs: f64,
}

impl Sample {
    /// With another node's. The tick times are those of the slower.
    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            time: self.time,
            players: self.players + other.players,
            tick_mean_ms: self.tick_mean_ms.max(other.tick_mean_ms),
            tick_p99_ms: self.tick_p99_ms.max(other.tick_p99_ms),
            sent_bytes: self.sent_bytes + other.sent_bytes,
            inputs: self.inputs + other.inputs,
        }
    }
}

#[derive(Default)]
pub(super) struct History(Mutex<VecDeque<Sample>>);

impl History {
    pub(super) async fn record(&self, shared: &Shared) -> std::io::Result<()> {
        let read = || (lock(&shared.directory).metrics(|_| true), Instant::now());
        let (mut before, mut then) = read();
        loop {
            tokio::time::sleep(Duration::from_secs(1)).await;
            let (after, now) = read();
            let rate = |after: u64, before: u64| after.saturating_sub(before) as f64 / (now - then).as_secs_f64();
            let [tick_mean_ms, tick_p99_ms] = after.tick_seconds_since(&before).map(|seconds| seconds * 1000.0);
            let (sent_bytes, inputs) = (rate(after.sent_bytes, before.sent_bytes), rate(after.inputs, before.inputs));
            let (time, players) = (shared.date_ms(now) as u64, after.players);
            let own = Sample { time, players, tick_mean_ms, tick_p99_ms, sent_bytes, inputs };
            let whole = shared.cluster.as_ref().map_or(own.clone(), |cluster| cluster.pool(own));
            let mut samples = lock(&self.0);
            samples.push_back(whole);
            (samples.len() > KEPT_SAMPLES).then(|| samples.pop_front());
            (before, then) = (after, now);
        }
    }

    pub(super) fn since(&self, time: u64) -> Vec<Sample> {
        lock(&self.0).iter().filter(|sample| sample.time > time).cloned().collect()
    }
}
