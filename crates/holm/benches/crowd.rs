//! What a huge crowd costs a map's own thread in each tick, which is the part that more cores cannot share.
//!
//! The whole server runs in one thread on a simulated clock, with the bots on links in memory. The bots and the workers run
//! between the map's ticks, so each tick begins with cold caches. `cargo bench --bench crowd -- PLAYERS` sets the size.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use holm_bots::{InMemoryBot, Workload};
use holm_protocol::decode;
use holm_server::{Settings, Simulation};
use holm_world::{Folder, World};

const USUAL_PLAYERS: u64 = 20_000;
const JOINS_PER_TICK: u64 = 200;
/// The warm-up is long enough for every bot to have read the news of all who joined after it.
const WARM_UP_TICKS: usize = 300;
const MEASURED_TICKS: usize = 900;

fn main() -> Result<()> {
    let players = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(USUAL_PLAYERS);
    let folder = tempfile::tempdir()?;
    Workload::Crowd.write_world(folder.path())?;
    let world = Arc::new(World::load(&Folder::Disk(folder.path().into())).expect("the workload's world is valid"));
    let map = &world.maps[world.start];
    let level = (decode(&world.assets[&map.level_url].bytes)?, Arc::clone(&map.def.level));
    let mut server = Simulation::new(Arc::clone(&world), Settings { fixed_date_ms: Some(0.0), ..Settings::default() })?;

    let (mut bots, mut costs, mut bytes) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..players.div_ceil(JOINS_PER_TICK) as usize + WARM_UP_TICKS + MEASURED_TICKS {
        for number in (bots.len() as u64..players).take(JOINS_PER_TICK as usize) {
            bots.push(InMemoryBot::new(server.connect(), Workload::Crowd, number, server.seconds()));
        }
        bytes.push(bots.iter_mut().map(|bot| bot.step(&level, server.seconds())).sum::<Result<usize>>()?);
        costs.push(server.measure_tick()?);
    }
    ensure!(bots.iter().all(|bot| bot.client.play().is_some()), "not every bot is playing");

    let (first, seconds) = (costs.len() - MEASURED_TICKS, MEASURED_TICKS as f64 / 60.0);
    let mut serial: Vec<Duration> = costs[first..].iter().map(|cost| cost.maps).collect();
    let workers: Duration = costs[first..].iter().map(|cost| cost.workers).sum();
    serial.sort_unstable();
    let [median, p99, longest] = [50, 99, 100].map(|percent| serial[(serial.len() - 1) * percent / 100]);
    println!("{players} players, {MEASURED_TICKS} ticks");
    println!("the map's tick: median {median:.1?}, p99 {p99:.1?}, longest {longest:.1?}");
    println!("the map: {:.2} cores", serial.iter().sum::<Duration>().as_secs_f64() / seconds);
    println!("the workers, without sockets: {:.2} cores", workers.as_secs_f64() / seconds);
    println!(
        "each player gets {:.0} bytes a second",
        bytes[first..].iter().sum::<usize>() as f64 / players as f64 / seconds
    );
    Ok(())
}
