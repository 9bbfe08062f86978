//! The command line.

mod links;
mod load;
mod serve;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Turns a folder of ordinary files into a multiplayer 3D world that people join by opening a link.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Options,
}

const EXAMPLES: &str = "Examples:
  holm                  serve the bundled world to this machine
  holm --lan            let others on your network join
  holm serve my-world   serve a world of your own
  holm bots http://127.0.0.1:7700/ --count 200 --seconds 60
  holm bench --workload crowd --players 1000 --seconds 15";

#[derive(Subcommand)]
enum Command {
    /// Serve a world (the default)
    Serve(serve::Options),
    /// Join a server of yours with many real clients, and report their latency
    Bots(load::BotsOptions),
    /// Measure a server under a standard load, and print one line of JSON
    Bench(load::BenchOptions),
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    // Each player takes a file descriptor, and the usual soft limit is 1,024.
    rlimit::increase_nofile_limit(65_536).ok();
    let result = match cli.command.unwrap_or(Command::Serve(cli.serve)) {
        Command::Serve(options) => serve::run(&options),
        Command::Bots(options) => load::bots(&options),
        Command::Bench(options) => load::bench(&options),
    };
    result.map(|()| ExitCode::SUCCESS).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
