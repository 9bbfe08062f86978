//! `holm bots` and `holm bench`.

use anyhow::{Result, ensure};
use clap::value_parser;
use holm_bots::{Bench, Bots, Transport, Workload};

#[derive(clap::Args)]
pub(crate) struct BotsOptions {
    /// The link that players open, with ?map=ID if you like
    url: String,
    /// How many bots
    #[arg(long, default_value_t = 100, value_parser = value_parser!(u32).range(1..=30_000))]
    count: u32,
    /// How long they stay once all have joined
    #[arg(long, default_value_t = 30, value_parser = value_parser!(u32).range(1..=86_400))]
    seconds: u32,
    /// The side of the square that they roam, in metres, centred on where each arrives
    #[arg(long, default_value_t = 100, value_parser = value_parser!(u32).range(1..=200_000))]
    area: u32,
    /// ws, wss or webtransport [default: ws for an http:// link, and for https:// what a page would prefer]
    #[arg(long)]
    transport: Option<Transport>,
    /// Most bots read all that they are sent, but do not decode the others in their view
    #[arg(long)]
    light: bool,
    /// Do not check the server's certificate
    #[arg(long)]
    insecure: bool,
}

#[derive(clap::Args)]
pub(crate) struct BenchOptions {
    /// crowd, plaza, town, battle, physics or instances
    #[arg(long, default_value = "crowd")]
    workload: Workload,
    /// How many players [default: 1000, or 200 for battle and physics]
    #[arg(long, value_parser = value_parser!(u32).range(2..=30_000))]
    players: Option<u32>,
    /// How long to measure
    #[arg(long, default_value_t = 15, value_parser = value_parser!(u32).range(1..=3600))]
    seconds: u32,
    /// How long to run first, once all have joined
    #[arg(long, default_value_t = 5, value_parser = value_parser!(u32).range(0..=600))]
    warmup: u32,
    /// ws, wss or webtransport
    #[arg(long, default_value = "ws")]
    transport: Transport,
    /// Most bots read all that they are sent, but do not decode the others in their view
    #[arg(long)]
    light: bool,
    /// How many of the players speak, without a pause
    #[arg(long, default_value_t = 0)]
    speakers: usize,
}

pub(crate) fn bots(
    &BotsOptions { ref url, count, seconds, area, transport, light, insecure }: &BotsOptions,
) -> Result<()> {
    let (url, count, seconds, area) = (url.clone(), count as usize, seconds.into(), area.into());
    let summary = Bots { url, count, seconds, area, transport, is_light: light, is_insecure: insecure }.run()?;
    println!("{summary}");
    ensure!(summary.dropped.is_empty(), "some bots were turned away or disconnected");
    Ok(())
}

pub(crate) fn bench(
    &BenchOptions { workload, players, seconds, warmup, transport, light, speakers }: &BenchOptions,
) -> Result<()> {
    let players = players.map_or(workload.usual_players(), |players| players as usize);
    let executable = std::env::current_exe()?;
    let report =
        Bench { executable, workload, players, seconds, warmup, transport, is_light: light, speakers }.run()?;
    println!("{}", serde_json::to_string(&report)?);
    ensure!(report.problems.is_empty(), "the run is not valid: {}", report.problems.join("; "));
    Ok(())
}
