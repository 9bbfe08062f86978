//! What the HTTP side, the lobby and all the maps have in common.
//!
//! Locks are taken in this order: the directory, the documents, the store's queue.

use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant, SystemTime};

use holm_data::Key;
use holm_engine::Shown;
use holm_store::{Backups, Store, Time};
use holm_world::World;
use serde_json::json;

use crate::chat::Chat;
use crate::cluster::Cluster;
use crate::directory::{AccountId, Directory};
use crate::documents::{Documents, Loader};
use crate::edition::WorldVersion;
use crate::files::Files;
use crate::host::{InstanceMessage, PlayerMessage};
use crate::limiter::{ConnectionLimiter, ConnectionLimits};
use crate::lobby::LobbyMessage;
use crate::reports::ScriptLog;
use crate::rules::LiveRules;
use crate::transcript::Transcript;
use crate::webtransport::Offer;
use crate::{Recorder, SiteKey, Tls, clock, lock};

/// How long an answer waits for its change to be saved.
const SAVE_PATIENCE: Duration = Duration::from_secs(3);

#[derive(Clone, Default)]
pub struct Settings {
    /// Shows problems on the page, and offers the overlay.
    pub is_dev: bool,
    pub seed: u64,
    /// For a simulation: the date at its start, in milliseconds since 1970. It then never reads the real clock.
    pub fixed_date_ms: Option<f64>,
    /// For a simulation: the steps that one handler may take, in place of the usual number.
    pub handler_steps: Option<u64>,
    /// Whatever the admin page says.
    pub needs_invitation: bool,
    /// Whether to save that, so that it holds after a start without it.
    pub closes_world: bool,
    /// The link by which others on the local network come, if they can.
    pub lan_url: Option<String>,
    /// None if saved data lasts only until the server stops.
    pub backups: Option<Backups>,
    /// The address by which players come, if a proxy hides it.
    pub public_url: Option<String>,
    pub has_public_metrics: bool,
    pub site_key: Option<SiteKey>,
    pub admission: ConnectionLimits,
    pub tls: Option<Tls>,
    /// The origins of other sites that may show the game in a frame.
    pub embedders: Vec<String>,
    pub recorder: Option<Recorder>,
}

impl Settings {
    fn mode(&self) -> &'static str {
        if self.is_dev { "dev" } else { "serve" }
    }
}

pub(crate) struct Shared {
    pub(crate) settings: Settings,
    pub(crate) started: Instant,
    edition: Mutex<Arc<WorldVersion>>,
    pub(crate) limiter: Arc<ConnectionLimiter>,
    pub(crate) datagram_offer: Mutex<Option<Offer>>,
    pub(crate) chat: Chat,
    pub(crate) transcript: Transcript,
    pub(crate) rules: LiveRules,
    pub(crate) directory: Mutex<Directory>,
    pub(crate) documents: Arc<Documents>,
    pub(crate) reports: Mutex<ScriptLog>,
    pub(crate) store: Arc<Store>,
    pub(crate) cluster: Option<Arc<Cluster>>,
    endpoint: mpsc::Sender<LobbyMessage>,
}

/// Whoever has these must run the loader and the lobby, and give the directory a launcher.
pub(crate) struct Workers {
    pub(crate) loader: Loader,
    pub(crate) messages: mpsc::Receiver<LobbyMessage>,
}

impl Shared {
    pub(crate) fn new(
        world: Arc<World>,
        settings: Settings,
        store: Store,
        cluster: Option<Cluster>,
    ) -> Result<(Arc<Self>, Workers), holm_store::Error> {
        let ((endpoint, messages), store) = (mpsc::channel(), Arc::new(store));
        let files = Files::new(&world, settings.mode(), None);
        let event_log = cluster.as_ref().map(|cluster| cluster.event_log.clone()).unwrap_or_default();
        let documents = Arc::new(Documents::new(Arc::clone(&store), world.catalogue.data.clone()));
        let (loader, party_size) = (Loader::new(Arc::clone(&documents), event_log.clone()), world.party_size);
        let shared = Self {
            limiter: ConnectionLimiter::new(settings.admission.clone()),
            datagram_offer: Mutex::default(),
            rules: LiveRules::open(&store, settings.closes_world)?,
            transcript: Transcript::new(event_log.clone()),
            settings,
            started: clock::now(),
            edition: Arc::new(WorldVersion { world, files }).into(),
            chat: Chat::new(event_log.clone(), cluster.as_ref().map(|cluster| cluster.id).unwrap_or_default()),
            directory: Directory::new(&store, event_log, party_size).into(),
            documents,
            reports: Mutex::default(),
            store,
            cluster: cluster.map(Arc::new),
            endpoint,
        };
        shared.read_documents(&shared.edition().world)?;
        Ok((Arc::new(shared), Workers { loader, messages }))
    }

    pub(crate) fn edition(&self) -> Arc<WorldVersion> {
        Arc::clone(&lock(&self.edition))
    }

    pub(crate) fn publish(&self, world: World) -> Result<(), holm_store::Error> {
        self.read_documents(&world)?;
        self.documents.set_schema(world.catalogue.data.clone());
        lock(&self.directory).party_size = world.party_size;
        let files = Files::new(&world, self.settings.mode(), Some(&self.edition().files));
        *lock(&self.edition) = Arc::new(WorldVersion { world: world.into(), files });
        lock(&self.directory).mail_all(|_| Some(InstanceMessage::Reload));
        Ok(())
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

    pub(crate) fn time(&self, now: Instant) -> Time {
        (self.date_ms(now) / 1000.0) as Time
    }

    /// Whether all that has been written so far reaches the disk in good time.
    pub(crate) async fn has_saved(&self) -> bool {
        let (serial, began) = (self.store.flush(), clock::now());
        while self.store.saved() < serial && clock::now() - began < SAVE_PATIENCE {
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
        self.store.saved() >= serial
    }

    pub(crate) fn needs_invitation(&self) -> bool {
        self.settings.needs_invitation || self.rules.current().saved.is_closed
    }

    pub(crate) fn is_draining(&self) -> bool {
        self.cluster.as_ref().is_some_and(|cluster| cluster.is_draining())
    }

    pub(crate) fn call(&self, message: LobbyMessage) {
        self.endpoint.send(message).ok();
    }

    /// It follows them from map to map, and is dropped if they have gone.
    pub(crate) fn send(&self, person: AccountId, message: PlayerMessage) {
        let undelivered = lock(&self.directory).send(person, message);
        if let Some(PlayerMessage::Relink(join)) = undelivered {
            self.call(LobbyMessage::Again(join));
        }
    }

    fn read_documents(&self, world: &World) -> Result<(), holm_store::Error> {
        let mut keys = world.maps.iter().map(|map| Key::map(&map.id)).chain([Key::world()]);
        keys.try_for_each(|key| self.documents.read_now(&key))
    }
}
