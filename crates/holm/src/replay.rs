//! `holm serve --record` and `holm replay`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufReader, ErrorKind, IsTerminal};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use holm_server::{Recorder, Recording, RecordingQueue, Replayed};
use holm_world::{Folder, World};

use crate::{links, serve};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A file from `holm serve --record`
    file: PathBuf,
    /// Only verify it. The exit status is 1 if the replay differs or the file is damaged
    #[arg(long)]
    verify: bool,
    /// The address and port to listen on, or just a port [default: any free one]
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:0", hide_default_value = true, value_parser = serve::parse_address)]
    listen: SocketAddr,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
}

/// Records the server that `open` makes and `run` then runs. `files` are the world's files.
pub(crate) fn record<Server>(
    path: &Path,
    files: BTreeMap<String, Vec<u8>>,
    open: impl FnOnce(Recorder) -> Result<Server>,
    run: impl FnOnce(Server) -> Result<()>,
) -> Result<()> {
    let mut file = File::create_new(path).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => anyhow!("`{}` exists already. Name a new file", path.display()),
        _ => anyhow!("cannot record to `{}`: {error}", path.display()),
    })?;
    let (recorder, queue) = Recorder::new();
    let opened =
        RecordingQueue::write_head(files, &mut file).context("cannot record").and_then(|()| open(recorder.clone()));
    let server = opened.inspect_err(|_| _ = fs::remove_file(path))?;
    let write = move || queue.write(&mut file).unwrap_or_else(|error| tracing::error!(%error, "recording has stopped"));
    let writer = std::thread::Builder::new().name("recorder".into()).spawn(write)?;
    let result = run(server);
    recorder.finish();
    writer.join().ok();
    result
}

pub(crate) fn run(Options { file, verify, listen, no_open }: &Options) -> Result<()> {
    let cannot = || format!("cannot replay `{}`", file.display());
    let source = BufReader::new(File::open(file).with_context(cannot)?);
    let mut recording = Recording::open(source).map_err(|cause| anyhow!(cause)).with_context(cannot)?;
    if let Some(build) = &recording.other_build {
        println!("It was recorded by Holm {}, which may simulate otherwise than this one.", build.escape_debug());
    }
    if recording.damaged_bytes > 0 {
        println!("The file is damaged, so it plays up to there, without its last {} bytes.", recording.damaged_bytes);
    } else if !recording.is_whole {
        println!("The file is cut short, so it plays up to the cut.");
    }
    ensure!(!recording.runs.is_empty(), "{}: nobody played before it ends", cannot());
    let files = std::mem::take(&mut recording.files).into_iter().map(|(path, bytes)| (path, &*bytes.leak()));
    let world = World::load(&Folder::Memory(files.collect())).with_context(cannot)?;

    let verdicts: Vec<_> = recording.runs.iter().map(|run| report(&recording, run, &world)).collect();
    let differing = verdicts.iter().filter(|it| matches!(it, Replayed::Differs(_) | Replayed::Crashed(_))).count();
    if verdicts.iter().all(|verdict| matches!(verdict, Replayed::Identical(_))) {
        println!("The replay reached the identical state.");
    }
    ensure!(differing == 0 || !verify, "the replay differs from the recording");
    if *verify {
        ensure!(recording.damaged_bytes == 0, "the file is damaged");
        return Ok(());
    }
    let listener = serve::listen(*listen)?;
    let link = links::own(listener.local_addr()?, "http");
    println!("\n  Watch it at {link}\n  Ctrl-C stops it.\n");
    if !no_open && std::io::stdout().is_terminal() {
        open::that_detached(&link).ok();
    }
    Ok(holm_replay::serve_replay(listener, recording, world)?)
}

fn report(recording: &Recording, run: &holm_server::Run, world: &World) -> Replayed {
    let time = |ticks: u64| {
        let seconds = ticks / u64::from(world.catalogue.tick_rate);
        format!("{}:{:02}", seconds / 60, seconds % 60)
    };
    let replayed = recording.verify(run, world);
    let verdict = match replayed {
        Replayed::Identical(checks) => format!("identical at each of {checks} checks"),
        Replayed::Unchecked => "plays to its end, but may differ from what happened".into(),
        Replayed::Differs(tick) => format!("DIFFERS by tick {tick}, at {}", time(tick)),
        Replayed::Crashed(tick) => format!("CRASHES after tick {tick}, at {}", time(tick)),
    };
    let arrivals = if run.players == 1 { "arrival" } else { "arrivals" };
    println!("{}, {}, {} {arrivals}: {verdict}", run.map.escape_debug(), time(run.ticks), run.players);
    replayed
}
