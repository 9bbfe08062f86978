//! Gives this node a new version of its world. An update takes two steps, so that no node switches until all are ready.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use holm_data::Key;
use holm_documents::Documents;
use holm_instance::{InstanceMessage, InstanceRegistry, Services};
use holm_outside::{SECRET_PREFIX, Secrets};
use holm_protocol::Channel;
use holm_social::Social;
use holm_world::{Folder, LiveWorld, World};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

const MOST_PROBLEMS: usize = 10;
const MOST_PROBLEM_CHARS: usize = 4000;

/// Where new versions come from.
#[derive(Clone, Default)]
pub enum UpdateSource {
    Folder(PathBuf),
    #[default]
    None,
    /// The server is recording, and a recording holds only one version.
    Recording,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum UpdateStep {
    /// Loads the folder, or finds the version before. It is asked again and again, with one id, until it is no longer loading.
    Prepare {
        id: u64,
        goes_back: bool,
    },
    Switch {
        id: u64,
        restarts_matches: bool,
    },
    Cancel {
        id: u64,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub enum UpdateProgress {
    Loading,
    Ready { version: String, is_new: bool },
    Failed(String),
    Done,
}

#[derive(Serialize, Deserialize)]
pub struct WorldVersions {
    pub current: String,
    pub previous: Option<String>,
    /// How many instances are finishing on an earlier version.
    pub outdated: usize,
}

pub struct Updates {
    source: UpdateSource,
    secrets: Secrets,
    world: Arc<LiveWorld>,
    documents: Arc<Documents>,
    social: Arc<Social>,
    instances: Arc<InstanceRegistry>,
    pending: Mutex<Option<Pending>>,
}

struct Pending {
    id: u64,
    /// It is none while the world is loading.
    loaded: Option<Result<Arc<World>, String>>,
}

impl Updates {
    /// Readies the server for the version that it starts with.
    pub fn new(source: UpdateSource, secrets: Secrets, services: &Services) -> Result<Self, holm_store::Error> {
        let updates = Self {
            source,
            secrets,
            world: Arc::clone(&services.world),
            documents: Arc::clone(&services.documents),
            social: Arc::clone(&services.social),
            instances: Arc::clone(&services.instances),
            pending: Mutex::default(),
        };
        let world = updates.world.current();
        updates.read_documents(&world)?;
        updates.apply_settings(&world);
        Ok(updates)
    }

    pub fn has_folder(&self) -> bool {
        matches!(self.source, UpdateSource::Folder(_))
    }

    pub fn versions(&self) -> WorldVersions {
        WorldVersions {
            current: self.world.current().version.clone(),
            previous: self.world.previous().map(|world| world.version.clone()),
            outdated: self.instances.list().iter().filter(|instance| instance.is_outdated.load(Relaxed)).count(),
        }
    }

    /// No step waits for the disk.
    pub fn take(self: &Arc<Self>, step: UpdateStep) -> UpdateProgress {
        let mut pending = self.pending.lock();
        match step {
            UpdateStep::Prepare { id, goes_back } => match &*pending {
                Some(Pending { id: own, loaded: Some(loaded) }) if *own == id => self.describe(loaded),
                // An update that was given up may still be loading, and two loads at once would take twice the memory.
                Some(Pending { loaded: None, .. }) => UpdateProgress::Loading,
                _ => {
                    *pending = Some(Pending { id, loaded: self.begin_loading(id, goes_back).err().map(Err) });
                    UpdateProgress::Loading
                }
            },
            UpdateStep::Switch { id, restarts_matches } => {
                let Some(Pending { loaded: Some(Ok(world)), .. }) = pending.take_if(|it| it.id == id) else {
                    return UpdateProgress::Failed("It no longer has the version that it checked.".into());
                };
                if world.version != self.world.current().version {
                    tracing::info!(version = world.version, "now serving another version of the world");
                    for warning in &world.warnings.0 {
                        tracing::warn!("{warning}");
                    }
                    self.publish(world);
                }
                self.instances.broadcast(|_| Some(InstanceMessage::Update { restarts_matches }));
                UpdateProgress::Done
            }
            UpdateStep::Cancel { id } => {
                pending.take_if(|it| it.id == id && it.loaded.is_some());
                UpdateProgress::Done
            }
        }
    }

    /// Reads the saved data that a version's maps start from. Call it before [`Self::publish`].
    pub fn read_documents(&self, world: &World) -> Result<(), holm_store::Error> {
        for key in world.maps.iter().map(|map| Key::map(&map.id)).chain([Key::world()]) {
            self.documents.read_now(&key)?;
        }
        Ok(())
    }

    /// Makes a version the one that new instances start from. Those that are running have yet to be told.
    pub fn publish(&self, world: Arc<World>) {
        self.apply_settings(&world);
        self.world.replace(world);
    }

    fn apply_settings(&self, world: &World) {
        self.documents.set_schema(world.catalogue.data.clone());
        self.social.directory.set_party_size(world.party_size);
        self.social.chat.set_hides_visits(!world.channels.contains(&Channel::World));
    }

    fn describe(&self, loaded: &Result<Arc<World>, String>) -> UpdateProgress {
        match loaded {
            Ok(world) => UpdateProgress::Ready {
                version: world.version.clone(),
                is_new: world.version != self.world.current().version,
            },
            Err(why) => UpdateProgress::Failed(why.clone()),
        }
    }

    fn begin_loading(self: &Arc<Self>, id: u64, goes_back: bool) -> Result<(), String> {
        let updates = Arc::clone(self);
        let load = move || {
            let loaded = Some(updates.load(goes_back));
            *updates.pending.lock() = Some(Pending { id, loaded });
        };
        std::thread::Builder::new().name("update".into()).spawn(load).map(drop).map_err(|error| error.to_string())
    }

    fn load(&self, goes_back: bool) -> Result<Arc<World>, String> {
        let world = match &self.source {
            UpdateSource::None => return Err("This server was not started by `holm serve` with a folder.".into()),
            UpdateSource::Recording => {
                return Err("This server is recording, and a recording holds only one version of its world.".into());
            }
            UpdateSource::Folder(_) if goes_back => self.world.previous().ok_or(
                "The server has no earlier version in memory. Put the earlier files in its folder, and update to them.",
            )?,
            UpdateSource::Folder(path) => World::load(&Folder::Disk(path.clone())).map_err(list_errors)?.into(),
        };
        holm_common::memory::release_free();
        self.check_settings(&world)?;
        self.read_documents(&world).map_err(|error| format!("The saved data cannot be read: {error}."))?;
        Ok(world)
    }

    /// Refuses a version that needs something which a server takes only at its start.
    fn check_settings(&self, world: &World) -> Result<(), String> {
        let current = self.world.current();
        let is_missing = |name: &&str| !self.secrets.has(name) && !current.secrets().any(|known| known == *name);
        if let Some(name) = world.secrets().find(is_missing) {
            Err(format!("The new version needs the secret {name}. Restart the server with {SECRET_PREFIX}{name} set."))
        } else if world.needs_invitation != current.needs_invitation {
            Err("The new version changes `access`, which takes a restart of the server.".into())
        } else {
            Ok(())
        }
    }
}

fn list_errors(problems: holm_world::Problems) -> String {
    let errors = problems.0.iter().filter(|problem| !problem.is_warning).take(MOST_PROBLEMS);
    let listed: Vec<String> = errors.map(|it| it.to_string().chars().take(MOST_PROBLEM_CHARS).collect()).collect();
    format!("The folder has errors.\n\n{}", listed.join("\n"))
}
