//! The server's figures and each map's, in Prometheus's text format.

use std::fmt::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::lock;
use crate::shared::Shared;

/// The upper bounds of the tick histogram: every half millisecond to 20, then doubling.
const BUCKETS: usize = 46;

fn bucket_seconds(index: usize) -> f64 {
    if index < 40 { (index + 1) as f64 / 2000.0 } else { f64::from(40 << (index - 40)) / 1000.0 }
}

#[derive(Clone)]
pub(crate) struct MapMetrics {
    pub(crate) instances: usize,
    pub(crate) players: usize,
    pub(crate) entities: usize,
    pub(crate) awake_animals: usize,
    pub(crate) snapshot_rate: f64,
    pub(crate) time_scale: f64,
    pub(crate) ball_steps: u64,
    pub(crate) inputs: u64,
    pub(crate) snapshots: u64,
    pub(crate) skipped_snapshots: u64,
    pub(crate) entities_in_view: u64,
    pub(crate) sent_bytes: u64,
    pub(crate) script_failures: u64,
    pub(crate) crashes: u64,
    ticks: u64,
    tick_seconds: f64,
    tick_buckets: [u64; BUCKETS],
}

type Column = (&'static str, &'static str, fn(&MapMetrics) -> f64);

const COLUMNS: [Column; 14] = [
    ("instances", "Running copies of the map, whose figures are summed.", |map| map.instances as f64),
    ("script_failures_total", "Handlers that threw or were stopped.", |map| map.script_failures as f64),
    ("crashes_total", "Times that the map panicked.", |map| map.crashes as f64),
    ("players", "Players in the map.", |map| map.players as f64),
    ("entities", "Players and everything else that moves.", |map| map.entities as f64),
    ("awake_animals", "Animals near enough to a player to be simulated.", |map| map.awake_animals as f64),
    ("snapshot_rate", "Snapshots due to each player a second; lowered under overload.", |map| map.snapshot_rate),
    ("time_scale", "World time over real time; below 1 under severe overload.", |map| map.time_scale),
    ("ball_steps_total", "Cannon balls in flight, summed over ticks.", |map| map.ball_steps as f64),
    ("inputs_total", "Inputs received.", |map| map.inputs as f64),
    ("snapshots_total", "Snapshots sent.", |map| map.snapshots as f64),
    ("skipped_snapshots_total", "Snapshots not sent because a client lagged.", |map| map.skipped_snapshots as f64),
    ("entities_in_view_total", "Entities within view distance, summed over snapshots.", |map| {
        map.entities_in_view as f64
    }),
    ("sent_bytes_total", "Bytes sent to players, WebSocket headers included.", |map| map.sent_bytes as f64),
];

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
    /// Rates become those of the slowest instance.
    pub(crate) fn add(&mut self, other: &Self) {
        self.snapshot_rate =
            if self.instances == 0 { other.snapshot_rate } else { self.snapshot_rate.min(other.snapshot_rate) };
        self.time_scale = self.time_scale.min(other.time_scale);
        self.instances += other.instances;
        self.players += other.players;
        self.entities += other.entities;
        self.awake_animals += other.awake_animals;
        self.add_counts(other);
    }

    /// Only those that never fall.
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
        self.tick_buckets.iter_mut().zip(other.tick_buckets).for_each(|(sum, count)| *sum += count);
    }

    /// The mean of the ticks since `earlier`, and the top of the bucket that holds their 99th percentile.
    pub(crate) fn tick_seconds_since(&self, earlier: &Self) -> [f64; 2] {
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

pub(crate) fn render(shared: &Shared) -> Result<String, fmt::Error> {
    let (edition, health, (connections, refused)) = (shared.edition(), shared.store.health(), shared.limiter.counts());
    let maps = edition.world.maps.iter().map(|map| (&map.id, lock(&shared.directory).metrics(|id| id == map.id)));
    let (maps, people) = (&maps.collect::<Vec<_>>(), lock(&shared.directory).ids_here().len());
    let label = |id: &str| format!("map=\"{}\"", id.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"));
    let mut out = String::new();
    let introduce = |out: &mut String, name: &str, help: &str| {
        let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
        writeln!(out, "# HELP holm_{name} {help}\n# TYPE holm_{name} {kind}")
    };
    let of_cluster = shared.cluster.iter().flat_map(|cluster| {
        let (count, everyone) = (|it: &AtomicU64| it.load(Relaxed) as f64, lock(&shared.directory).people().len());
        [
            ("nodes", "Nodes in the cluster.", cluster.node_list().nodes.len() as f64),
            ("cluster_people", "Players on all nodes, as far as this one has heard.", everyone as f64),
            ("relayed", "Connections that this node passes on to another.", count(&cluster.counts.relayed)),
            ("handovers_total", "Players handed to another node.", count(&cluster.counts.handovers)),
            ("handover_failures_total", "Handovers that failed.", count(&cluster.counts.failed_handovers)),
        ]
    });
    let of_server = [
        ("people", "Players in all maps, and those on their way in.", people as f64),
        ("connections", "Open connections of every kind.", connections as f64),
        ("refused_connections_total", "Connections refused for want of room.", refused as f64),
        ("chat_lines_total", "Lines in the world's chat.", shared.chat.count() as f64),
        ("saves_total", "Transactions committed.", health.commits as f64),
        ("save_seconds_total", "The time that they took.", health.commit_seconds),
        ("save_failures_total", "Transactions that failed, and will be tried again.", health.failures as f64),
        ("save_failing", "1 while the last transaction is one that failed.", health.trouble.is_some().into()),
        ("unsaved_rows", "Rows that wait to be saved.", health.unsaved_rows as f64),
    ];
    for (name, help, value) in of_server.into_iter().chain(of_cluster) {
        introduce(&mut out, name, help)?;
        writeln!(out, "holm_{name} {value}")?;
    }
    for (name, help, value) in COLUMNS {
        introduce(&mut out, name, help)?;
        maps.iter().try_for_each(|(id, map)| writeln!(out, "holm_{name}{{{}}} {}", label(id), value(map)))?;
    }
    writeln!(
        out,
        "# HELP holm_tick_seconds From a tick's first read to its last write.\n# TYPE holm_tick_seconds histogram"
    )?;
    for (id, map) in maps {
        let (label, mut within) = (label(id), 0);
        for (index, count) in map.tick_buckets.iter().enumerate() {
            within += count;
            writeln!(out, "holm_tick_seconds_bucket{{{label},le=\"{}\"}} {within}", bucket_seconds(index))?;
        }
        writeln!(out, "holm_tick_seconds_bucket{{{label},le=\"+Inf\"}} {}", map.ticks)?;
        writeln!(
            out,
            "holm_tick_seconds_sum{{{label}}} {}\nholm_tick_seconds_count{{{label}}} {}",
            map.tick_seconds, map.ticks
        )?;
    }
    Ok(out)
}
