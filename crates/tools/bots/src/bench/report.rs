//! The line that a benchmark prints. `docs/performance.md` says what each key means.

use std::collections::BTreeMap;

use serde::Serialize;

use super::audit::{Audit, Error, Observed};
use super::subject::Reading;
use super::workload::VIEW_METRES;
use super::{Bench, TICK_RATE, Workload, battle, physics};
use crate::swarm::{Swarm, Totals};
use crate::transport::Transport;

/// Everything that is counted, at one moment.
pub(super) struct Sample {
    pub(super) seconds: f64,
    pub(super) server: Reading,
    pub(super) bots: Totals,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    workload: Workload,
    players: usize,
    seconds: u32,
    transport: Transport,
    light: bool,
    speakers: usize,
    ok: bool,
    cpu: f64,
    serial_cpu: f64,
    #[serde(rename = "rssMiB")]
    rss_mib: u64,
    threads: Option<usize>,
    snapshot_hz: f64,
    sim_hz: f64,
    input_hz: f64,
    bytes_per_client_per_second: u64,
    bytes_per_entity_update: f64,
    entities_in_view: f64,
    tick_p50_ms: Option<f64>,
    tick_p99_ms: Option<f64>,
    position_error_p99: Option<f64>,
    position_error: BTreeMap<&'static str, Error>,
    corrections_per_player_minute: f64,
    connected: u64,
    instances: u64,
    awake_animals: u64,
    balls_in_flight: u64,
    leaning: usize,
    voice_frames_heard_per_second: u64,
    bots_cpu: f64,
    other_cpu: f64,
    observed: Observed,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<String>,
}

impl Report {
    pub(super) fn new(bench: &Bench, before: &Sample, after: &Sample, swarm: &Swarm, audit: &mut Audit) -> Self {
        let (seconds, players) = (after.seconds - before.seconds, bench.players as f64);
        let rate = |of: &dyn Fn(&Sample) -> f64| (of(after) - of(before)) / seconds;
        let metric = |name: &str| rate(&|sample| sample.server.metric(name));
        let (cpu, bots_cpu) = (rate(&|it| it.server.server_cpu_seconds), rate(&|it| it.server.own_cpu_seconds));
        let bytes = rate(&|it| it.bots.bytes as f64);
        let tick_ms =
            |share| after.server.tick_seconds(&before.server, share).map(|seconds| rounded(seconds * 1000.0, 1));
        let position_error = audit.errors(TICK_RATE);
        let nearest = if bench.workload == Workload::Plaza { "nearest50" } else { "0-30m" };
        let bodies = swarm.bots.iter().flatten().filter_map(|bot| Some(bot.client.play()?.body()));

        let mut report = Self {
            workload: bench.workload,
            players: bench.players,
            seconds: bench.seconds,
            transport: bench.transport,
            light: bench.is_light,
            speakers: bench.speakers,
            ok: false,
            cpu: rounded(cpu, 3),
            serial_cpu: rounded(cpu - metric("worker_cpu_seconds_total"), 3),
            rss_mib: after.server.resident_bytes.div_ceil(1 << 20),
            threads: after.server.threads,
            snapshot_hz: rounded(rate(&|it| it.bots.snapshots as f64) / players, 1),
            sim_hz: rounded(metric("tick_seconds_count") / after.server.metric("instances"), 1),
            input_hz: rounded(metric("inputs_total") / players, 1),
            bytes_per_client_per_second: (bytes / players).round() as u64,
            bytes_per_entity_update: rounded(bytes / metric("entities_in_view_total"), 2),
            entities_in_view: rounded(metric("entities_in_view_total") / metric("snapshots_total"), 1),
            tick_p50_ms: tick_ms(0.5),
            tick_p99_ms: tick_ms(0.99),
            position_error_p99: position_error.get(nearest).map(|error| error.p99),
            position_error,
            corrections_per_player_minute: rounded(rate(&|it| it.bots.corrections as f64) / players * 60.0, 2),
            connected: after.server.metric("players") as u64,
            instances: after.server.metric("instances") as u64,
            awake_animals: after.server.metric("awake_animals") as u64,
            balls_in_flight: (metric("ball_steps_total") / metric("tick_seconds_count")) as u64,
            leaning: bodies.filter(|body| body.walk_state().is_some_and(|state| state.wall.is_some())).count(),
            voice_frames_heard_per_second: rate(&|it| it.bots.voice_frames as f64).round() as u64,
            bots_cpu: rounded(bots_cpu, 3),
            other_cpu: rounded((after.server.machine_cores - cpu - bots_cpu).max(0.0), 2),
            observed: audit.observed(TICK_RATE),
            problems: swarm
                .dropped
                .iter()
                .map(|(reason, count)| format!("{count} bots were dropped: {reason}"))
                .collect(),
        };
        report.judge();
        report
    }

    /// Decides whether the run is valid. Whether the server kept up is a separate matter, which shows in the rates.
    fn judge(&mut self) {
        let Observed { seen, moving, farthest, fewest_players_in_view, .. } = self.observed;
        // Bots that are being replaced are away for a moment.
        let away = (self.players as f64 * self.workload.churn()).ceil() as u64;
        let (is_battle, is_apart) = (self.workload == Workload::Battle, self.workload == Workload::Instances);
        let is_physics = self.workload == Workload::Physics;
        let checks = [
            (!is_physics || self.awake_animals >= physics::LEAST_AWAKE, "too few bodies were awake"),
            (
                !is_battle || self.balls_in_flight as f64 >= battle::LEAST_BALLS,
                "too few balls were in flight, as happens with a short warm-up",
            ),
            (self.speakers == 0 || self.voice_frames_heard_per_second > 0, "nobody heard the speakers"),
            (self.connected + away >= self.players as u64, "not every player was connected"),
            (!is_apart || self.instances == self.players as u64, "not every player had an instance of their own"),
            (
                is_battle || is_physics || is_apart || seen > 0 && moving == seen,
                "the observers did not see everyone near them move, as happens in a very small or short run",
            ),
            (farthest < VIEW_METRES * 1.1, "an observer saw something far beyond its view"),
            (
                self.workload != Workload::Plaza || fewest_players_in_view == self.players - 1,
                "an observer did not see everyone",
            ),
        ];
        self.problems.extend(checks.iter().filter(|(holds, _)| !holds).map(|(_, problem)| (*problem).to_owned()));
        self.ok = self.problems.is_empty();
    }
}

pub(super) fn rounded(value: f64, digits: i32) -> f64 {
    (value * 10f64.powi(digits)).round() / 10f64.powi(digits)
}
