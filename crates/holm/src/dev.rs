//! `holm dev`.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use holm_server::Settings;
use holm_world::{Folder, Problems, World};
use notify::event::{AccessKind, AccessMode};
use notify::{Event, EventKind, RecursiveMode, Watcher};

use crate::serve::{Hosting, Storage};
use crate::{editor, worlds};

/// Editors save in several steps, so a load waits until the folder has been quiet for `QUIET`, or at most for `MOST_DELAY`.
const QUIET: Duration = Duration::from_millis(40);
const MOST_DELAY: Duration = Duration::from_millis(500);
/// Only files with these endings cause a reload. Any other may be a log, or an editor's swap file.
const ENDINGS: &str = "toml ts js mjs json css glb gltf bin babylon babylonmeshdata babylonbinarymeshdata skin bmp tga png jpg jpeg webp wav mp3 ogg m4a";
const MOST_ON_THE_PAGE: usize = 10;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The world's folder
    #[arg(default_value = ".")]
    world: PathBuf,
    #[command(flatten)]
    hosting: Hosting,
}

struct Saves {
    root: PathBuf,
    changes: Receiver<()>,
    _watcher: notify::RecommendedWatcher,
}

pub(crate) fn run(Options { world, hosting }: &Options) -> Result<()> {
    hosting.start_log();
    let saves = Saves::watch(worlds::root(world)?)?;
    let has_world = |entry: std::fs::DirEntry| entry.file_name().eq_ignore_ascii_case("world.toml");
    ensure!(
        saves.root.read_dir()?.flatten().any(has_world),
        "there is no world.toml in `{}`: `holm new DIR` makes a world",
        world.display()
    );
    let first = loop {
        match saves.load() {
            Ok(world) => break world,
            Err(problems) => eprintln!("{problems}\nWaiting for you to save a fix."),
        }
        saves.wait().context("the folder can no longer be watched")?;
    };
    let mut opened = hosting.open(
        first,
        hosting.data.as_deref().map_or(Storage::Memory, Storage::Folder),
        Settings { is_dev: true, ..hosting.settings()? },
    )?;
    opened.banner += "\n  Saved changes show at once. Each tab is a player of its own, and ` opens the overlay.\n";
    let publisher = opened.server.publisher();
    std::thread::spawn(move || {
        while saves.wait().is_some() {
            let began = Instant::now();
            match saves.load() {
                Ok(world) => match publisher.publish(world) {
                    Ok(()) => tracing::info!("reloaded in {} ms", began.elapsed().as_millis()),
                    Err(error) => tracing::error!("cannot reload, since the saved data cannot be read: {error}"),
                },
                Err(problems) => {
                    eprintln!("{problems}\nThe last good version is still running.");
                    let errors = problems.0.iter().filter(|problem| !problem.is_warning).take(MOST_ON_THE_PAGE);
                    publisher.show_problems(
                        errors.map(|problem| problem.to_string().chars().take(4000).collect()).collect(),
                    );
                }
            }
        }
    });
    opened.run()
}

impl Saves {
    fn watch(root: &Path) -> Result<Self> {
        let (root, (sender, changes)) = (root.canonicalize()?, mpsc::channel());
        let top = root.clone();
        let on_event = move |event: notify::Result<Event>| {
            if event.is_ok_and(|event| is_a_change(&event, &top)) {
                sender.send(()).ok();
            }
        };
        let watch = || {
            let mut watcher = notify::recommended_watcher(on_event)?;
            watcher.watch(&root, RecursiveMode::Recursive).map(|()| watcher)
        };
        let watcher = watch().with_context(|| format!("cannot watch `{}`", root.display()))?;
        Ok(Self { root, changes, _watcher: watcher })
    }

    fn wait(&self) -> Option<()> {
        self.changes.recv().ok()?;
        let began = Instant::now();
        while began.elapsed() < MOST_DELAY && self.changes.recv_timeout(QUIET).is_ok() {}
        Some(())
    }

    fn load(&self) -> Result<World, Problems> {
        let world = World::load(&Folder::Disk(self.root.clone()))?;
        if !world.warnings.0.is_empty() {
            eprintln!("{}", world.warnings);
        }
        if let Err(error) = editor::refresh(&self.root, &world) {
            tracing::warn!("cannot write {}, which helps editors: {error}", editor::FOLDER);
        }
        Ok(world)
    }
}

fn is_a_change(event: &Event, root: &Path) -> bool {
    // Loading the world opens its files, which must not cause another load.
    let is_reading = matches!(event.kind, EventKind::Access(access) if access != AccessKind::Close(AccessMode::Write));
    let matters = |path: &PathBuf| {
        let inside = path.strip_prefix(root).unwrap_or(path);
        let is_hidden = inside.iter().any(|step| step.as_encoded_bytes().starts_with(b".") || step == "node_modules");
        let is_test = inside.to_string_lossy().ends_with(".test.ts");
        let is_known = |ending: &std::ffi::OsStr| ENDINGS.split(' ').any(|known| ending.eq_ignore_ascii_case(known));
        // A path with no ending counts unless it is an existing file, since it may be a folder that was moved or removed.
        !is_hidden && !is_test && inside.extension().map_or(!path.is_file(), is_known)
    };
    event.need_rescan() || (!is_reading && event.paths.iter().any(matters))
}
