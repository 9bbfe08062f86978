//! The last few minutes of the figures that `/metrics` has, for the charts of `/admin`.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use holm_common::clock::Clock;
use holm_instance::{InstanceRegistry, Sample};
use holm_operations::Peers;
use parking_lot::Mutex;

const KEPT_SAMPLES: usize = 300;

#[derive(Default)]
pub struct History(Mutex<VecDeque<Sample>>);

impl History {
    pub(crate) async fn record(
        &self,
        instances: &InstanceRegistry,
        peers: &dyn Peers,
        clock: Clock,
    ) -> std::io::Result<()> {
        let read = || (instances.metrics(|_| true), Instant::now());
        let (mut before, mut then) = read();
        loop {
            tokio::time::sleep(Duration::from_secs(1)).await;
            let (after, now) = read();
            let rate = |after: u64, before: u64| after.saturating_sub(before) as f64 / (now - then).as_secs_f64();
            let [tick_mean_ms, tick_p99_ms] = after.tick_seconds_since(&before).map(|seconds| seconds * 1000.0);
            let (sent_bytes, inputs) = (rate(after.sent_bytes, before.sent_bytes), rate(after.inputs, before.inputs));
            let (time, players) = (clock.date_ms(now) as u64, after.players);
            let own = Sample { time, players, tick_mean_ms, tick_p99_ms, sent_bytes, inputs };
            let whole = peers.pool(own);
            let mut samples = self.0.lock();
            samples.push_back(whole);
            if samples.len() > KEPT_SAMPLES {
                samples.pop_front();
            }
            (before, then) = (after, now);
        }
    }

    pub(crate) fn since(&self, time: u64) -> Vec<Sample> {
        self.0.lock().iter().filter(|sample| sample.time > time).cloned().collect()
    }
}
