//! `holm bots` and `holm bench`.

use anyhow::{Result, ensure};
use clap::value_parser;
use holm_bots::{Bench, Bots, Workload};

#[derive(clap::Args)]
pub(crate) struct BotsOptions {
    /// The link that players open, with ?map=ID if you like
    url: String,
    /// How many bots
    #[arg(long, default_value_t = 100, value_parser = value_parser!(u32).range(1..=10_000))]
    count: u32,
    /// How long they stay once all have joined
    #[arg(long, default_value_t = 30, value_parser = value_parser!(u32).range(1..=86_400))]
    seconds: u32,
    /// The side of the square that they roam, in metres, centred on where each arrives
    #[arg(long, default_value_t = 100, value_parser = value_parser!(u32).range(1..=200_000))]
    area: u32,
}

#[derive(clap::Args)]
pub(crate) struct BenchOptions {
    /// crowd, plaza, town or battle
    #[arg(long, default_value = "crowd")]
    workload: Workload,
    /// How many players [default: 1000, or 200 in a battle]
    #[arg(long, value_parser = value_parser!(u32).range(2..=10_000))]
    players: Option<u32>,
    /// How long to measure
    #[arg(long, default_value_t = 15, value_parser = value_parser!(u32).range(1..=3600))]
    seconds: u32,
    /// How long to run first, once all have joined
    #[arg(long, default_value_t = 5, value_parser = value_parser!(u32).range(0..=600))]
    warmup: u32,
}

pub(crate) fn bots(&BotsOptions { ref url, count, seconds, area }: &BotsOptions) -> Result<()> {
    let summary = Bots { url: url.clone(), count: count as usize, seconds: seconds.into(), area: area.into() }.run()?;
    println!("{summary}");
    ensure!(summary.dropped.is_empty(), "some bots were disconnected");
    Ok(())
}

pub(crate) fn bench(&BenchOptions { workload, players, seconds, warmup }: &BenchOptions) -> Result<()> {
    let players = players.map_or(workload.usual_players(), |players| players as usize);
    let report = Bench { executable: std::env::current_exe()?, workload, players, seconds, warmup }.run()?;
    println!("{}", serde_json::to_string(&report)?);
    ensure!(report.problems.is_empty(), "the run is not valid: {}", report.problems.join("; "));
    Ok(())
}
