//! The command line. It reads flags and files, and calls the other crates: no rule of a world or a server belongs here.

mod acme;
mod check;
mod cluster;
mod completion;
mod config;
mod data;
mod dev;
mod edit;
mod examples;
mod links;
mod load;
mod models;
mod new;
mod public;
mod replay;
mod serve;
mod share;
mod sign_in;
mod types;
mod update;
mod worlds;

use std::io::Write;
use std::panic::resume_unwind;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

/// Turns a folder of ordinary files into a multiplayer 3D world that people join by opening a link.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Options,
}

#[derive(Subcommand)]
enum Command {
    /// Serve a world (the default)
    Serve(serve::Options),
    /// Make a world to start from
    New(new::Options),
    /// Serve a world, and reload it whenever a file is saved
    Dev(dev::Options),
    /// Build a world by hand in the browser, alone or with others
    Edit(edit::Options),
    /// List every problem in a world
    Check(check::CheckOptions),
    /// Play a world's *.test.ts with simulated players
    Test(check::TestOptions),
    /// Convert a model to a self-contained glb
    Import(models::ImportOptions),
    /// Look at a model and its clips in the browser
    View(models::ViewOptions),
    /// Verify a recording from `holm serve --record`, and watch it in the browser
    Replay(replay::Options),
    /// Have the running server or cluster take the new version in its folder, or go back one
    Update(update::Options),
    /// Copy the saved data to a file, even while the server runs
    Backup(data::BackupOptions),
    /// Put a backup in place of the saved data, which is kept beside it
    Restore(data::RestoreOptions),
    /// Copy the saved data of a folder into PostgreSQL, for a cluster
    Copy(data::CopyOptions),
    /// Print a one-time link that makes its opener an owner, or gives an owner back their account
    Owner(data::OwnerOptions),
    /// Print a one-time code and link that give a player back their account
    Recover(data::RecoverOptions),
    /// Print an invitation link
    Invite(data::InviteOptions),
    /// Join a server of yours with many real clients, and report their latency
    Bots(load::BotsOptions),
    /// Measure a server under a standard load, and print one line of JSON
    Bench(load::BenchOptions),
    /// Print the script that makes a shell complete these commands
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    holm_common::memory::limit_kept();
    parse().and_then(run).map(|()| ExitCode::SUCCESS).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn parse() -> Result<Cli> {
    let words = config::complete(Cli::command(), std::env::args_os().collect())?;
    let matches = examples::add(Cli::command()).try_get_matches_from(words);
    Ok(matches.and_then(|matches| Cli::from_arg_matches(&matches)).unwrap_or_else(|error| {
        // clap takes a misspelt command for a world's folder, and would blame the word after it.
        let first = std::env::args_os().nth(1).map(|word| word.to_string_lossy().into_owned()).unwrap_or_default();
        let is_known = first.is_empty()
            || first.starts_with('-')
            || first == "help"
            || Cli::command().find_subcommand(&first).is_some();
        match worlds::root(first.as_ref()) {
            Err(cause) if !is_known => clap::Error::raw(error.kind(), format!("{cause}\n")).exit(),
            _ => error.exit(),
        }
    }))
}

fn run(cli: Cli) -> Result<()> {
    // Each player takes a file descriptor, and the usual soft limit is 1,024.
    rlimit::increase_nofile_limit(65_536).ok();
    let run = || match cli.command.unwrap_or(Command::Serve(cli.serve)) {
        Command::New(options) => new::run(&options),
        Command::Dev(options) => dev::run(&options),
        Command::Edit(options) => edit::run(&options),
        Command::Check(options) => check::check(&options),
        Command::Test(options) => check::test(&options),
        Command::Serve(options) => serve::run(&options),
        Command::Import(options) => models::import(&options),
        Command::View(options) => models::view(&options),
        Command::Replay(options) => replay::run(&options),
        Command::Update(options) => update::run(&options),
        Command::Backup(options) => data::backup(&options),
        Command::Restore(options) => data::restore(&options),
        Command::Recover(options) => data::recover(&options),
        Command::Copy(options) => data::copy(&options),
        Command::Owner(options) => data::owner(&options),
        Command::Invite(options) => data::invite(&options),
        Command::Bots(options) => load::bots(&options),
        Command::Bench(options) => load::bench(&options),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "holm", &mut script);
            Ok(std::io::stdout().write_all(&script)?)
        }
    };
    // Scripts need more stack than a main thread has on some systems.
    let thread = std::thread::Builder::new().stack_size(holm_script::STACK_BYTES).spawn(run)?;
    thread.join().unwrap_or_else(|panic| resume_unwind(panic))
}
