//! The server under test: the ordinary executable in a process of its own, measured from outside.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::target::Target;
use crate::transport::Transport;

pub(super) struct Subject {
    child: Child,
    system: System,
}

/// Counters at one moment.
pub(super) struct Reading {
    pub(super) server_cpu_seconds: f64,
    pub(super) own_cpu_seconds: f64,
    /// The cores that the whole machine kept busy since the reading before.
    pub(super) machine_cores: f64,
    pub(super) resident_bytes: u64,
    /// It is known only on Linux.
    pub(super) threads: Option<usize>,
    metrics: String,
}

impl Subject {
    pub(super) fn start(executable: &Path, world: &Path, transport: Transport) -> Result<(Self, Target)> {
        let mut command = Command::new(executable);
        command.arg("serve").arg(world).args(["--listen", "127.0.0.1:0", "--data"]).arg(world.join("data"));
        // Every bot has the same address.
        command.args(["--max-per-address", "1000000"]);
        // It is on the internet that pages use WebTransport, and there they come by HTTPS.
        let scheme = if transport == Transport::Ws { "http://" } else { "https://" };
        if transport != Transport::Ws {
            let (made, file) = (rcgen::generate_simple_self_signed(["localhost".into()])?, world.join("tls.pem"));
            fs::write(&file, made.cert.pem() + &made.signing_key.serialize_pem())?;
            command.arg("--tls-cert").arg(file);
        }
        let mut subject = Self { child: command.stdout(Stdio::piped()).spawn()?, system: System::new()? };
        let mut lines = BufReader::new(subject.child.stdout.as_mut().context("the server has no output")?).lines();
        let link = lines.find_map(|line| Some(line.ok()?.split_once(scheme)?.1.to_owned()));
        let link = format!("{scheme}{}", link.context("the server did not start")?);
        let target = Target::new(&link, Some(transport), false)?;
        Ok((subject, target))
    }

    pub(super) fn read(&mut self, target: &Target) -> Result<Reading> {
        let metrics = String::from_utf8(target.fetch("metrics")?)?;
        let pids = [self.child.id(), std::process::id()].map(Pid::from_u32);
        let wanted = ProcessRefreshKind::nothing().with_cpu().with_memory().with_tasks();
        self.system.refresh_cpu_usage();
        self.system.refresh_processes_specifics(ProcessesToUpdate::Some(&pids), true, wanted);
        let [server, own] = pids.map(|pid| self.system.process(pid).context("a process cannot be measured"));
        let (server, own) = (server?, own?);
        Ok(Reading {
            server_cpu_seconds: server.accumulated_cpu_time() as f64 / 1000.0,
            own_cpu_seconds: own.accumulated_cpu_time() as f64 / 1000.0,
            machine_cores: self.system.cpus().iter().map(|cpu| f64::from(cpu.usage()) / 100.0).sum(),
            resident_bytes: server.memory(),
            threads: server.tasks().map(|others| others.len() + 1),
            metrics,
        })
    }
}

impl Drop for Subject {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

impl Reading {
    pub(super) fn metric(&self, name: &str) -> f64 {
        self.series(name).map(|(_, value)| value).sum()
    }

    /// Returns a quantile of the tick's duration since `earlier`, as the upper bound of its bucket in the histogram.
    pub(super) fn tick_seconds(&self, earlier: &Self, share: f64) -> Option<f64> {
        let ticks = self.metric("tick_seconds_count") - earlier.metric("tick_seconds_count");
        let mut buckets = self.series("tick_seconds_bucket").zip(earlier.series("tick_seconds_bucket"));
        let ((labels, _), _) = buckets.find(|((_, now), (_, then))| now - then >= ticks * share)?;
        labels.split("le=\"").nth(1)?.trim_end_matches('"').parse().ok()
    }

    /// The labels and value of each line of one metric.
    fn series(&self, name: &str) -> impl Iterator<Item = (&str, f64)> {
        self.metrics.lines().filter_map(move |line| {
            let (labels, value) = line.strip_prefix("holm_")?.strip_prefix(name)?.rsplit_once(' ')?;
            let labels = if labels.is_empty() { labels } else { labels.strip_prefix('{')?.strip_suffix('}')? };
            Some((labels, value.parse().ok()?))
        })
    }
}
