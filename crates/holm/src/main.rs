//! The command line.

mod links;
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
  holm serve my-world   serve a world of your own";

#[derive(Subcommand)]
enum Command {
    /// Serve a world (the default)
    Serve(serve::Options),
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    // Each player takes a file descriptor, and the usual soft limit is 1,024.
    rlimit::increase_nofile_limit(65_536).ok();
    let result = match cli.command.unwrap_or(Command::Serve(cli.serve)) {
        Command::Serve(options) => serve::run(&options),
    };
    result.map(|()| ExitCode::SUCCESS).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
