//! The server's figures and each map's, for Prometheus.

use holm_instance::{MapMetrics, bucket_seconds};
use prometheus::TextEncoder;
use prometheus::proto::{Bucket, Counter, Gauge, Histogram, LabelPair, Metric, MetricFamily, MetricType};

use crate::site::Site;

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
    ("ball_steps_total", "Projectiles in flight, summed over ticks.", |map| map.ball_steps as f64),
    ("inputs_total", "Inputs received.", |map| map.inputs as f64),
    ("snapshots_total", "Snapshots sent.", |map| map.snapshots as f64),
    ("skipped_snapshots_total", "Snapshots not sent because a client lagged.", |map| map.skipped_snapshots as f64),
    ("entities_in_view_total", "Entities within view distance, summed over snapshots.", |map| {
        map.entities_in_view as f64
    }),
    ("sent_bytes_total", "Bytes sent to players, WebSocket headers included.", |map| map.sent_bytes as f64),
];

pub(crate) fn render(site: &Site) -> prometheus::Result<String> {
    let (health, (connections, refused), social) = (site.accounts.store.health(), site.limiter.counts(), &site.social);
    let workers = site.workers.handles();
    let worker_seconds = workers.iter().map(|worker| worker.times().cpu.as_secs_f64()).sum();
    let mut figures = vec![
        ("workers", "Threads that read, encode and send, one for each core.", workers.len() as f64),
        ("worker_cpu_seconds_total", "The processor time that they have taken.", worker_seconds),
        ("people", "Players in all maps, and those on their way in.", social.directory.ids_here().len() as f64),
        ("connections", "Open connections of every kind.", connections as f64),
        ("refused_connections_total", "Connections refused for want of room.", refused as f64),
        ("chat_lines_total", "Lines in the world's chat.", social.chat.count() as f64),
        ("saves_total", "Transactions committed.", health.commits as f64),
        ("save_seconds_total", "The time that they took.", health.commit_seconds),
        ("save_failures_total", "Transactions that failed, and will be tried again.", health.failures as f64),
        ("save_failing", "1 while the last transaction is one that failed.", health.trouble.is_some().into()),
        ("unsaved_rows", "Rows that wait to be saved.", health.unsaved_rows as f64),
    ];
    if let Some(counts) = site.peers.counts() {
        figures.extend([
            ("nodes", "Nodes in the cluster.", site.peers.nodes().len() as f64),
            ("cluster_people", "Players on all nodes, as far as this one has heard.", social.directory.count() as f64),
            ("relayed", "Connections that this node passes on to another.", counts.relayed as f64),
            ("handovers_total", "Players handed to another node.", counts.handovers as f64),
            ("handover_failures_total", "Handovers that failed.", counts.failed_handovers as f64),
        ]);
    }
    let mut families: Vec<_> =
        figures.into_iter().map(|(name, help, value)| scalars(name, help, [(Metric::default(), value)])).collect();
    let world = site.accounts.world.current();
    let maps: Vec<_> =
        world.maps.iter().map(|map| (labelled(&map.id), site.instances.metrics(|id| id == map.id))).collect();
    for (name, help, value) in COLUMNS {
        families.push(scalars(name, help, maps.iter().map(|(metric, map)| (metric.clone(), value(map)))));
    }
    let ticks = maps.into_iter().map(|(metric, map)| tick_histogram(metric, &map)).collect();
    families.push(family(
        "tick_seconds",
        "From a tick's first input to its frozen frame.",
        MetricType::HISTOGRAM,
        ticks,
    ));
    TextEncoder::new().encode_to_string(&families)
}

fn labelled(map: &str) -> Metric {
    let mut label = LabelPair::default();
    label.set_name("map".into());
    label.set_value(map.into());
    Metric::from_label(vec![label])
}

/// A name that ends in `_total` is a counter's, and any other a gauge's.
fn scalars(name: &str, help: &str, values: impl IntoIterator<Item = (Metric, f64)>) -> MetricFamily {
    let (is_counter, mut metrics) = (name.ends_with("_total"), Vec::new());
    for (mut metric, value) in values {
        if is_counter {
            let mut counter = Counter::default();
            counter.set_value(value);
            metric.set_counter(counter);
        } else {
            let mut gauge = Gauge::default();
            gauge.set_value(value);
            metric.set_gauge(gauge);
        }
        metrics.push(metric);
    }
    family(name, help, if is_counter { MetricType::COUNTER } else { MetricType::GAUGE }, metrics)
}

fn tick_histogram(mut metric: Metric, map: &MapMetrics) -> Metric {
    let (mut histogram, mut buckets, mut within) = (Histogram::default(), Vec::new(), 0);
    for (index, count) in map.tick_buckets.iter().enumerate() {
        let mut bucket = Bucket::default();
        within += count;
        bucket.set_upper_bound(bucket_seconds(index));
        bucket.set_cumulative_count(within);
        buckets.push(bucket);
    }
    histogram.set_bucket(buckets);
    histogram.set_sample_count(map.ticks);
    histogram.set_sample_sum(map.tick_seconds);
    metric.set_histogram(histogram);
    metric
}

fn family(name: &str, help: &str, kind: MetricType, metrics: Vec<Metric>) -> MetricFamily {
    let mut family = MetricFamily::default();
    family.set_name(format!("holm_{name}"));
    family.set_help(help.into());
    family.set_field_type(kind);
    family.set_metric(metrics);
    family
}
