//! The figures that each instance keeps, and that are summed for a map or a node.

use serde::{Deserialize, Serialize};

/// The upper bounds of the tick histogram: every half millisecond to 20, then doubling.
const BUCKETS: usize = 46;

pub fn bucket_seconds(index: usize) -> f64 {
    if index < 40 { (index + 1) as f64 / 2000.0 } else { f64::from(40 << (index - 40)) / 1000.0 }
}

#[derive(Clone)]
pub struct MapMetrics {
    pub instances: usize,
    pub players: usize,
    pub entities: usize,
    pub awake_animals: usize,
    pub snapshot_rate: f64,
    pub time_scale: f64,
    pub ball_steps: u64,
    pub inputs: u64,
    pub snapshots: u64,
    pub skipped_snapshots: u64,
    pub entities_in_view: u64,
    pub sent_bytes: u64,
    pub script_failures: u64,
    pub crashes: u64,
    pub ticks: u64,
    pub tick_seconds: f64,
    pub tick_buckets: [u64; BUCKETS],
}

impl Default for MapMetrics {
    fn default() -> Self {
        Self {
            instances: 0,
            script_failures: 0,
            crashes: 0,
            players: 0,
            entities: 0,
            awake_animals: 0,
            snapshot_rate: 0.0,
            time_scale: 1.0,
            ball_steps: 0,
            inputs: 0,
            snapshots: 0,
            skipped_snapshots: 0,
            entities_in_view: 0,
            sent_bytes: 0,
            ticks: 0,
            tick_seconds: 0.0,
            tick_buckets: [0; BUCKETS],
        }
    }
}

impl MapMetrics {
    /// Adds another instance's figures. The rates become those of the slower instance.
    pub fn add(&mut self, other: &Self) {
        self.snapshot_rate =
            if self.instances == 0 { other.snapshot_rate } else { self.snapshot_rate.min(other.snapshot_rate) };
        self.time_scale = self.time_scale.min(other.time_scale);
        self.instances += other.instances;
        self.players += other.players;
        self.entities += other.entities;
        self.awake_animals += other.awake_animals;
        self.add_counts(other);
    }

    /// Adds only the counters, which never fall.
    pub(crate) fn add_counts(&mut self, other: &Self) {
        self.ball_steps += other.ball_steps;
        self.inputs += other.inputs;
        self.snapshots += other.snapshots;
        self.skipped_snapshots += other.skipped_snapshots;
        self.entities_in_view += other.entities_in_view;
        self.sent_bytes += other.sent_bytes;
        self.script_failures += other.script_failures;
        self.crashes += other.crashes;
        self.ticks += other.ticks;
        self.tick_seconds += other.tick_seconds;
        for (sum, count) in self.tick_buckets.iter_mut().zip(other.tick_buckets) {
            *sum += count;
        }
    }

    /// The mean of the ticks since `earlier`, and the top of the bucket that holds their 99th percentile.
    pub fn tick_seconds_since(&self, earlier: &Self) -> [f64; 2] {
        let (ticks, mut within) = (self.ticks.saturating_sub(earlier.ticks), 0);
        let bucket = self.tick_buckets.iter().zip(earlier.tick_buckets).position(|(now, then)| {
            within += now.saturating_sub(then);
            within * 100 >= ticks * 99
        });
        let figures =
            [(self.tick_seconds - earlier.tick_seconds) / ticks as f64, bucket_seconds(bucket.unwrap_or(BUCKETS))];
        if ticks == 0 { [0.0; 2] } else { figures }
    }

    pub(crate) fn count_tick(&mut self, seconds: f64) {
        self.ticks += 1;
        self.tick_seconds += seconds;
        if let Some(index) = (0..BUCKETS).find(|index| seconds <= bucket_seconds(*index)) {
            self.tick_buckets[index] += 1;
        }
    }
}

/// One second of a node, for the charts of `/admin`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sample {
    /// In milliseconds since 1970.
    pub time: u64,
    pub players: usize,
    pub tick_mean_ms: f64,
    pub tick_p99_ms: f64,
    pub sent_bytes: f64,
    pub inputs: f64,
}

impl Sample {
    /// Adds another node's sample. The tick times are those of the slower node.
    pub fn plus(self, other: Self) -> Self {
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
