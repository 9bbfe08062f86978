//! What the HTTP side, the reception and all the maps have in common.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Instant, SystemTime};

use holm_engine::Shown;
use holm_script::{Answer, Document};
use holm_world::World;
use serde_json::json;

use crate::chat::Chat;
use crate::directory::{Directory, Launch};
use crate::edition::Edition;
use crate::files::Files;
use crate::host::Mail;
use crate::lock;
use crate::reports::Reports;

#[derive(Clone, Copy, Default)]
pub struct Settings {
    /// Shows problems on the page, and offers the overlay.
    pub is_dev: bool,
    pub seed: u64,
    /// For a simulation: the date at its start, in milliseconds since 1970. It then never reads the real clock.
    pub fixed_date_ms: Option<f64>,
}

pub(crate) struct Shared {
    pub(crate) settings: Settings,
    pub(crate) started: Instant,
    edition: Mutex<Arc<Edition>>,
    pub(crate) chat: Chat,
    pub(crate) directory: Mutex<Directory>,
    /// By key. One that is absent has never been changed.
    documents: Mutex<HashMap<String, Document>>,
    pub(crate) reports: Mutex<Reports>,
}

impl Shared {
    /// Whoever has the receiver must start each instance that comes through it.
    pub(crate) fn new(world: Arc<World>, settings: Settings) -> (Arc<Self>, mpsc::Receiver<Launch>) {
        let (launcher, launches) = mpsc::channel();
        let files = Files::new(&world, settings.is_dev, None);
        let shared = Self {
            settings,
            started: Instant::now(),
            edition: Arc::new(Edition { world, files }).into(),
            chat: Chat::default(),
            directory: Directory::new(launcher).into(),
            documents: Mutex::default(),
            reports: Mutex::default(),
        };
        (Arc::new(shared), launches)
    }

    pub(crate) fn edition(&self) -> Arc<Edition> {
        Arc::clone(&lock(&self.edition))
    }

    pub(crate) fn publish(&self, world: World) {
        let files = Files::new(&world, self.settings.is_dev, Some(&self.edition().files));
        *lock(&self.edition) = Arc::new(Edition { world: world.into(), files });
        lock(&self.directory).mail_all(|_| Some(Mail::Reload));
    }

    /// None unless this is a development server.
    pub(crate) fn problems_cue(&self) -> Option<Shown> {
        let cue = || json!({ "type": "problems", "problems": lock(&self.reports).problems });
        self.settings.is_dev.then(|| Shown::new("problems", cue().to_string()))
    }

    pub(crate) fn date_ms(&self, now: Instant) -> f64 {
        let real = || SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64() * 1000.0;
        self.settings.fixed_date_ms.map_or_else(real, |first| first + (now - self.started).as_secs_f64() * 1000.0)
    }

    pub(crate) fn document(&self, key: String) -> Document {
        lock(&self.documents).get(&key).cloned().unwrap_or(Document { key, ..Document::default() })
    }

    pub(crate) fn forget_document(&self, key: &str) {
        lock(&self.documents).remove(key);
    }

    /// Takes a change if it was made from the newest version. Either way, returns what the newest now is.
    pub(crate) fn propose(&self, proposal: Document) -> (Document, Answer) {
        let mut documents = lock(&self.documents);
        let newest = documents.entry(proposal.key.clone()).or_default();
        if newest.version != proposal.version {
            return (Document { key: proposal.key, ..newest.clone() }, Answer::Refused);
        }
        *newest = Document { version: proposal.version + 1, ..proposal };
        (newest.clone(), Answer::Accepted)
    }
}

pub(crate) const WORLD_KEY: &str = "world";

pub(crate) fn map_key(id: &str) -> String {
    format!("map {}", id.to_lowercase())
}
