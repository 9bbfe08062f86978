//! `holm update`. It reaches the running server through their saved data, so it needs no address and no password.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use holm_store::{Store, UpdateRequest};
use holm_world::World;

use crate::data::{DataOptions, now};
use crate::worlds;

/// A running server takes a request within this time.
const TAKING_PATIENCE: Duration = Duration::from_secs(8);
const LOOK_EVERY: Duration = Duration::from_millis(100);
/// A request outlasts the wait for it by this much, in case the server's clock is ahead.
const CLOCK_MARGIN_SECONDS: i64 = 60;

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    whose: DataOptions,
    /// Go back to the version before the last update
    #[arg(long)]
    back: bool,
    /// Restart the matches in progress too, rather than let them finish on their version
    #[arg(long)]
    now: bool,
}

pub(crate) fn run(Options { whose, back, now: restarts_matches }: &Options) -> Result<()> {
    let store = whose.visit().context("cannot find a running server")?;
    let version = match whose.world.as_deref().filter(|_| !back) {
        Some(path) => {
            let world = World::load(&worlds::on_disk(path)?).context("nothing has been changed")?;
            if !world.warnings.0.is_empty() {
                eprintln!("{}", world.warnings);
            }
            Some(world.version)
        }
        None => None,
    };
    let (id, expires) = (store.new_id(), now() + TAKING_PATIENCE.as_secs() as i64 + CLOCK_MARGIN_SECONDS);
    let (goes_back, restarts_matches) = (*back, *restarts_matches);
    let request = UpdateRequest { id, goes_back, restarts_matches, version, is_taken: false, answer: None, expires };
    store.put(UpdateRequest::KEY, &request);
    store.commit()?;
    println!("{}", await_answer(&store, id)?);
    Ok(())
}

fn await_answer(store: &Store, id: u64) -> Result<String> {
    let began = Instant::now();
    loop {
        std::thread::sleep(LOOK_EVERY);
        let request = store.get::<UpdateRequest>(UpdateRequest::KEY, now())?.context("the server has not answered")?;
        ensure!(
            request.id == id,
            "another `holm update` was started at the same time. Run this one again, to be sure that it took effect"
        );
        match request.answer {
            Some(answer) => return answer.map_err(|why| anyhow!(why)),
            None if request.is_taken || began.elapsed() < TAKING_PATIENCE => {}
            None => {
                store.remove::<UpdateRequest>(UpdateRequest::KEY);
                store.commit()?;
                bail!("no server is running on this saved data. One that starts will read the folder anyway");
            }
        }
    }
}
