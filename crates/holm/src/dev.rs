//! `holm dev`.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use holm_server::{Publisher, Settings};
use holm_world::{Folder, Problems, World};
use notify::event::{AccessKind, AccessMode};
use notify::{Event, EventKind, RecursiveMode, Watcher};

use crate::serve::{Hosting, Storage};
use crate::{completion, worlds};

/// Editors save in several steps, so a load waits until the folder has been quiet for `QUIET`, or at most for `MOST_DELAY`.
const QUIET: Duration = Duration::from_millis(40);
const MOST_DELAY: Duration = Duration::from_millis(500);
const MOST_ON_THE_PAGE: usize = 10;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The world's folder
    #[arg(default_value = ".")]
    world: PathBuf,
    #[command(flatten)]
    hosting: Hosting,
}

pub(crate) struct Saves {
    pub(crate) root: PathBuf,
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
            let (began, loaded) = (Instant::now(), saves.load());
            if let Err(problems) = &loaded {
                eprintln!("{problems}\nThe last good version is still running.");
            }
            if publish(&publisher, loaded) {
                tracing::info!("reloaded in {} ms", began.elapsed().as_millis());
            }
        }
    });
    opened.run()
}

/// Puts a new version in place, or shows its errors on every page. Returns whether it is in place.
pub(crate) fn publish(publisher: &Publisher, loaded: Result<World, Problems>) -> bool {
    match loaded.map(|world| publisher.publish(world)) {
        Ok(Ok(())) => return true,
        Ok(Err(error)) => tracing::error!("cannot reload, since the saved data cannot be read: {error}"),
        Err(problems) => {
            let errors = problems.0.iter().filter(|problem| !problem.is_warning).take(MOST_ON_THE_PAGE);
            publisher.show_problems(errors.map(|problem| problem.to_string().chars().take(4000).collect()).collect());
        }
    }
    false
}

impl Saves {
    pub(crate) fn watch(root: &Path) -> Result<Self> {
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

    /// Has `act` called at each change, on a thread of its own, so that it never waits for a load.
    pub(crate) fn on_change(mut self, act: impl Fn() + Send + 'static) -> Self {
        let (sender, later) = mpsc::channel();
        let changes = std::mem::replace(&mut self.changes, later);
        std::thread::spawn(move || {
            while wait_for(&changes).is_some() {
                act();
                sender.send(()).ok();
            }
        });
        self
    }

    pub(crate) fn wait(&self) -> Option<()> {
        wait_for(&self.changes)
    }

    pub(crate) fn load(&self) -> Result<World, Problems> {
        let world = World::load(&Folder::Disk(self.root.clone()))?;
        holm_common::memory::release_free();
        if !world.warnings.0.is_empty() {
            eprintln!("{}", world.warnings);
        }
        if let Err(error) = completion::refresh(&self.root, &world) {
            tracing::warn!("cannot write {}, which helps editors: {error}", completion::FOLDER);
        }
        Ok(world)
    }
}

fn wait_for(changes: &Receiver<()>) -> Option<()> {
    changes.recv().ok()?;
    let began = Instant::now();
    while began.elapsed() < MOST_DELAY && changes.recv_timeout(QUIET).is_ok() {}
    Some(())
}

fn is_a_change(event: &Event, root: &Path) -> bool {
    // Loading the world opens its files, which must not cause another load.
    let is_reading = matches!(event.kind, EventKind::Access(access) if access != AccessKind::Close(AccessMode::Write));
    let matters = |path: &PathBuf| {
        let inside = path.strip_prefix(root).unwrap_or(path);
        let is_hidden = inside.iter().any(|step| step.as_encoded_bytes().starts_with(b".") || step == "node_modules");
        let is_test = inside.to_string_lossy().ends_with(".test.ts");
        // A path with no ending counts unless it is an existing file, since it may be a folder that was moved or removed.
        !is_hidden && !is_test && inside.extension().map_or(!path.is_file(), |_| holm_edit::is_world_file(inside))
    };
    event.need_rescan() || (!is_reading && event.paths.iter().any(matters))
}
