//! What the HTTP side, the reception and all the maps have in common.
//!
//! Locks are taken in this order: the directory, the documents, the store's queue.

use std::sync::{Arc, Mutex, mpsc};
use std::time::{Instant, SystemTime};

use holm_engine::Shown;
use holm_store::{Store, Time};
use holm_world::World;
use serde_json::json;

use crate::chat::Chat;
use crate::directory::{Directory, Launch, PersonId, party_key};
use crate::documents::{Documents, Kept, WORLD_KEY, map_key};
use crate::edition::Edition;
use crate::files::Files;
use crate::gate::{Admission, Gate};
use crate::host::{Errand, Mail};
use crate::reception::Caller;
use crate::reports::Reports;
use crate::webtransport::Offer;
use crate::{Recorder, SiteKey, Tls, lock};

#[derive(Clone, Default)]
pub struct Settings {
    /// Shows problems on the page, and offers the overlay.
    pub is_dev: bool,
    pub seed: u64,
    /// For a simulation: the date at its start, in milliseconds since 1970. It then never reads the real clock.
    pub fixed_date_ms: Option<f64>,
    pub needs_invitation: bool,
    /// The address by which players come, if a proxy hides it.
    pub public_url: Option<String>,
    pub has_public_metrics: bool,
    pub site_key: Option<SiteKey>,
    pub admission: Admission,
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
    edition: Mutex<Arc<Edition>>,
    pub(crate) gate: Arc<Gate>,
    pub(crate) datagram_offer: Mutex<Option<Offer>>,
    pub(crate) chat: Chat,
    pub(crate) directory: Mutex<Directory>,
    pub(crate) documents: Mutex<Documents>,
    pub(crate) reports: Mutex<Reports>,
    pub(crate) store: Arc<Store>,
    door: mpsc::Sender<Caller>,
}

/// Whoever has these must start each instance, and run the reception.
pub(crate) struct Duties {
    pub(crate) launches: mpsc::Receiver<Launch>,
    pub(crate) callers: mpsc::Receiver<Caller>,
}

impl Shared {
    pub(crate) fn new(
        world: Arc<World>,
        settings: Settings,
        store: Store,
    ) -> Result<(Arc<Self>, Duties), holm_store::Error> {
        let ((launcher, launches), (door, callers), store) = (mpsc::channel(), mpsc::channel(), Arc::new(store));
        let files = Files::new(&world, settings.mode(), None);
        let shared = Self {
            gate: Gate::new(settings.admission.clone()),
            datagram_offer: Mutex::default(),
            settings,
            started: Instant::now(),
            edition: Arc::new(Edition { world, files }).into(),
            chat: Chat::default(),
            directory: Directory::new(launcher, Arc::clone(&store)).into(),
            documents: Mutex::default(),
            reports: Mutex::default(),
            store,
            door,
        };
        shared.read_documents(&shared.edition().world)?;
        Ok((Arc::new(shared), Duties { launches, callers }))
    }

    pub(crate) fn edition(&self) -> Arc<Edition> {
        Arc::clone(&lock(&self.edition))
    }

    pub(crate) fn publish(&self, world: World) -> Result<(), holm_store::Error> {
        self.read_documents(&world)?;
        let files = Files::new(&world, self.settings.mode(), Some(&self.edition().files));
        *lock(&self.edition) = Arc::new(Edition { world: world.into(), files });
        lock(&self.directory).mail_all(|_| Some(Mail::Reload));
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

    pub(crate) fn document(&self, key: String) -> Kept {
        lock(&self.documents).get(key)
    }

    /// For any change that may leave a party with nobody here. Its data stays saved.
    pub(crate) fn change_parties<T>(&self, change: impl FnOnce(&mut Directory) -> T) -> T {
        let mut directory = lock(&self.directory);
        let result = change(&mut directory);
        directory.take_ended_parties().into_iter().for_each(|party| lock(&self.documents).forget(&party_key(party)));
        result
    }

    pub(crate) fn call(&self, caller: Caller) {
        self.door.send(caller).ok();
    }

    /// It follows them from map to map, and is dropped if they have gone.
    pub(crate) fn send(&self, person: PersonId, errand: Errand) {
        let undelivered = lock(&self.directory).send(person, errand);
        if let Some(Errand::Relink(knock)) = undelivered {
            self.call(Caller::Again(knock));
        }
    }

    fn read_documents(&self, world: &World) -> Result<(), holm_store::Error> {
        let mut keys = world.maps.iter().map(|map| map_key(&map.id)).chain([WORLD_KEY.into()]);
        keys.try_for_each(|key| Kept::read(&self.store, key).map(|kept| lock(&self.documents).adopt(kept)))
    }
}
