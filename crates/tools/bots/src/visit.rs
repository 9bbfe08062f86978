//! `holm bots`: a swarm visits a server, and tells how it fared.

use std::collections::BTreeMap;
use std::fmt;
use std::io::IsTerminal;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, bail, ensure};

use crate::behaviour::Profile;
use crate::swarm::Swarm;
use crate::target::Target;
use crate::transport::Transport;

/// Joining gives up when nobody has got in for this many seconds.
const JOIN_PATIENCE: f64 = 30.0;

pub struct Bots {
    pub url: String,
    pub count: usize,
    pub seconds: f64,
    pub area: f64,
    pub transport: Option<Transport>,
    pub is_light: bool,
    pub is_insecure: bool,
}

pub struct Summary {
    playing: usize,
    transport: Transport,
    seconds: f64,
    /// The median, the 95th and 99th percentiles, and the longest.
    round_trip_ms: [f64; 4],
    /// These three figures are each per bot and per second.
    snapshots: f64,
    bytes: f64,
    corrections: f64,
    pub dropped: BTreeMap<String, usize>,
}

impl Bots {
    pub fn run(&self) -> Result<Summary> {
        let profile = Profile { area: self.area, centre: None, is_restless: false, steers: false };
        let target = Target::new(&self.url, self.transport, self.is_insecure)?;
        let (transport, mut swarm) = (target.transport(), Swarm::new(target, profile, self.count, self.is_light)?);
        let mut progress = Progress { next: 0.0, is_live: std::io::stderr().is_terminal() };
        gather(&mut swarm, |swarm| progress.show(swarm, None))?;

        let (joined, is_interrupted) = (swarm.playing, watch_for_ctrl_c()?);
        let (start, before) = (swarm.now(), swarm.totals);
        swarm.round_trips.reset();
        let (mut bot_seconds, mut last) = (0.0, start);
        while last < start + self.seconds && swarm.playing > 0 && !is_interrupted.load(Relaxed) {
            swarm.round(|_| {})?;
            bot_seconds += swarm.playing as f64 * (swarm.now() - std::mem::replace(&mut last, swarm.now()));
            progress.show(&swarm, Some(start + self.seconds - last));
        }
        if progress.is_live {
            eprintln!();
        }
        let rate = |now: u64, then: u64| (now - then) as f64 / bot_seconds.max(1e-9);
        Ok(Summary {
            playing: joined,
            transport,
            seconds: last - start,
            round_trip_ms: [0.5, 0.95, 0.99, 1.0]
                .map(|share| swarm.round_trips.value_at_quantile(share) as f64 / 1000.0),
            snapshots: rate(swarm.totals.snapshots, before.snapshots),
            bytes: rate(swarm.totals.bytes, before.bytes),
            corrections: rate(swarm.totals.corrections, before.corrections),
            dropped: swarm.dropped,
        })
    }
}

/// Returns a flag that Ctrl-C sets. The bots then leave in good order, and the summary is still printed.
fn watch_for_ctrl_c() -> Result<Arc<AtomicBool>> {
    let (runtime, flag) = (holm_common::new_runtime()?, Arc::<AtomicBool>::default());
    let set = Arc::clone(&flag);
    std::thread::Builder::new().spawn(move || set.store(runtime.block_on(tokio::signal::ctrl_c()).is_ok(), Relaxed))?;
    Ok(flag)
}

/// Runs the swarm until all who can get in are in.
pub(crate) fn gather(swarm: &mut Swarm, mut each_round: impl FnMut(&Swarm)) -> Result<()> {
    let (mut most, mut since) = (0, swarm.now());
    while !swarm.has_gathered() {
        swarm.round(|_| {})?;
        each_round(swarm);
        if swarm.playing > most {
            (most, since) = (swarm.playing, swarm.now());
        }
        ensure!(swarm.now() - since < JOIN_PATIENCE, "joining has stalled with {most} bots in");
    }
    match swarm.dropped.keys().next() {
        Some(reason) if swarm.playing == 0 => bail!("no bot could join. {reason}"),
        _ => Ok(()),
    }
}

struct Progress {
    next: f64,
    /// On a terminal, the line is rewritten in place.
    is_live: bool,
}

impl Progress {
    fn show(&mut self, swarm: &Swarm, seconds_left: Option<f64>) {
        if swarm.now() < self.next || swarm.playing == 0 {
            return;
        }
        self.next = swarm.now() + if self.is_live { 0.25 } else { 2.0 };
        let stage = seconds_left.map_or("joining".into(), |left| format!("{:.0} s left", left.max(0.0)));
        let median_ms = swarm.round_trips.value_at_quantile(0.5) as f64 / 1000.0;
        let line = format!("{} of {} bots in, round trip {median_ms:.0} ms, {stage}", swarm.playing, swarm.bots.len());
        if self.is_live { eprint!("\r{line:70}") } else { eprintln!("{line}") }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [median, p95, p99, longest] = self.round_trip_ms;
        writeln!(out, "{} bots played for {:.0} s", self.playing, self.seconds)?;
        let transport = match self.transport {
            Transport::Ws => "WebSocket",
            Transport::Wss => "WebSocket with TLS",
            Transport::WebTransport => "WebTransport",
        };
        writeln!(out, "  transport    {transport}")?;
        writeln!(out, "  round trip   median {median:.1} ms, p95 {p95:.1}, p99 {p99:.1}, longest {longest:.1}")?;
        writeln!(out, "               (with the wait for the server's next tick)")?;
        writeln!(out, "  each bot     {:.1} snapshots/s, {:.2} kB/s", self.snapshots, self.bytes / 1000.0)?;
        write!(out, "  corrections  {:.2} a minute for each bot", self.corrections * 60.0)?;
        self.dropped.iter().try_for_each(|(reason, count)| write!(out, "\n  dropped      {count}: {reason}"))
    }
}
