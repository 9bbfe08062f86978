//! `holm bench`: the ordinary server in one process, and a swarm in this one.

mod audit;
mod battle;
mod in_memory;
mod physics;
mod report;
mod speech;
mod subject;
mod workload;

use std::path::PathBuf;

use anyhow::Result;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use self::audit::Audit;
pub use self::in_memory::InMemoryBot;
pub use self::report::Report;
use self::report::Sample;
use self::speech::Speech;
use self::subject::Subject;
pub use self::workload::Workload;
use crate::swarm::{FULL_BOTS, Swarm};
use crate::target::Target;
use crate::transport::Transport;
use crate::visit::gather;

const TICK_RATE: f64 = 60.0;

pub struct Bench {
    pub executable: PathBuf,
    pub workload: Workload,
    pub players: usize,
    pub seconds: u32,
    pub warmup: u32,
    pub transport: Transport,
    pub is_light: bool,
    /// How many of the players speak.
    pub speakers: usize,
}

struct Run {
    swarm: Swarm,
    audit: Audit,
    speech: Speech,
    /// The first this many bots also draw, sixty times a second. They never leave.
    observers: usize,
    replacements_per_second: f64,
    random: Pcg32,
}

impl Bench {
    pub fn run(&self) -> Result<Report> {
        let world = tempfile::Builder::new().prefix("holm-bench-").tempdir()?;
        self.workload.write_world(world.path())?;
        if self.speakers > 0 {
            let path = world.path().join("world.toml");
            std::fs::write(&path, format!("voice = true\n{}", std::fs::read_to_string(&path)?))?;
        }
        let (mut server, target) = Subject::start(&self.executable, world.path(), self.transport)?;
        let mut run = Run {
            swarm: Swarm::new(target.clone(), self.workload.profile(), self.players, self.is_light)?,
            audit: Audit::default(),
            speech: Speech::new(self.speakers.min(self.players)),
            observers: match self.workload {
                Workload::Plaza => 4,
                // These have no observers, since a rider's exact state is that of a vehicle or is relative to a deck, and cannot
                // be compared with what is drawn.
                Workload::Battle | Workload::Physics => 0,
                Workload::Instances => 0,
                Workload::Crowd | Workload::Town => FULL_BOTS,
            }
            .min(self.players),
            replacements_per_second: self.players as f64 * self.workload.churn(),
            random: Pcg32::seed_from_u64(0),
        };
        gather(&mut run.swarm, |_| {})?;
        run.play(self.warmup, false)?;
        let before = run.sample(&mut server, &target)?;
        run.play(self.seconds, true)?;
        let after = run.sample(&mut server, &target)?;
        Ok(Report::new(self, &before, &after, &run.swarm, &mut run.audit))
    }
}

impl Run {
    fn play(&mut self, seconds: u32, is_measuring: bool) -> Result<()> {
        let start = self.swarm.now();
        let (mut frames, mut replacements) = (0.0, 0.0);
        loop {
            self.speech.send_due(&mut self.swarm);
            self.swarm.round(|play| self.audit.note_truth(play))?;
            let now = self.swarm.now();
            if now - start >= f64::from(seconds) {
                return Ok(());
            }
            if (now - start) * TICK_RATE >= frames {
                frames = ((now - start) * TICK_RATE).floor() + 1.0;
                for observer in 0..self.observers {
                    if let Some(play) = self.swarm.updated(observer) {
                        self.audit.observe(observer, play, is_measuring);
                    }
                }
            }
            while (now - start) * self.replacements_per_second >= replacements + 1.0
                && self.observers < self.swarm.bots.len()
            {
                replacements += 1.0;
                self.swarm.replace(self.random.random_range(self.observers..self.swarm.bots.len()));
            }
        }
    }

    fn sample(&self, server: &mut Subject, target: &Target) -> Result<Sample> {
        Ok(Sample { seconds: self.swarm.now(), bots: self.swarm.totals, server: server.read(target)? })
    }
}
