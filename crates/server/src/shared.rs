//! What the HTTP side, the reception and all the maps have in common.
//!
//! Locks are taken in this order: the directory, the documents, the store's queue.

use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant, SystemTime};

use holm_engine::Shown;
use holm_store::{DOCUMENTS, Store, Time};
use holm_world::World;
use serde_json::json;

use crate::chat::Chat;
use crate::cluster::Cluster;
use crate::directory::{Directory, Launch, PersonId, party_key, party_of_key};
use crate::documents::{Documents, Kept, WORLD_KEY, map_key};
use crate::edition::Edition;
use crate::files::Files;
use crate::gate::{Admission, Gate};
use crate::host::{Errand, Mail};
use crate::reception::Caller;
use crate::reports::Reports;
use crate::webtransport::Offer;
use crate::{Recorder, SiteKey, Tls, lock};

/// How long an answer waits for its change to be saved.
const SAVE_PATIENCE: Duration = Duration::from_secs(3);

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
    pub(crate) cluster: Option<Arc<Cluster>>,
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
        cluster: Option<Cluster>,
    ) -> Result<(Arc<Self>, Duties), holm_store::Error> {
        let ((launcher, launches), (door, callers), store) = (mpsc::channel(), mpsc::channel(), Arc::new(store));
        let files = Files::new(&world, settings.mode(), None);
        let newsroom = cluster.as_ref().map(|cluster| cluster.newsroom.clone()).unwrap_or_default();
        let shared = Self {
            gate: Gate::new(settings.admission.clone()),
            datagram_offer: Mutex::default(),
            settings,
            started: Instant::now(),
            edition: Arc::new(Edition { world, files }).into(),
            chat: Chat::new(newsroom.clone(), cluster.as_ref().map(|cluster| cluster.id).unwrap_or_default()),
            directory: Directory::new(launcher, Arc::clone(&store), newsroom).into(),
            documents: Documents::new(cluster.is_some()).into(),
            reports: Mutex::default(),
            store,
            cluster: cluster.map(Arc::new),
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

    /// Brings a document into memory, or up to date. It waits for the store, so it is not for a map's thread.
    pub(crate) fn reread(&self, key: &str) -> Result<(), holm_store::Error> {
        loop {
            let before = lock(&self.documents).version(key);
            let (json, serial) = self.store.text(DOCUMENTS, key)?;
            let mut documents = lock(&self.documents);
            if documents.version(key) == before {
                let changed = documents.refresh(key, json.unwrap_or_default(), serial);
                drop(documents);
                changed.into_iter().for_each(|kept| self.spread(&kept, None));
                return Ok(());
            }
        }
    }

    /// A party's is read again before any member comes to this node, so till then it may be out of date.
    pub(crate) fn is_using_document(&self, key: &str) -> bool {
        let directory = lock(&self.directory);
        let is_here = |party| directory.members(party).any(|(id, _)| directory.here(id).is_some());
        party_of_key(key).is_none_or(is_here)
    }

    /// Tells the instances that may hold a copy, but for the one with this number.
    pub(crate) fn spread(&self, kept: &Kept, except: Option<u64>) {
        let (directory, key) = (lock(&self.directory), &kept.document.key);
        let members = party_of_key(key).into_iter().flat_map(|party| directory.members(party));
        let with_members: Vec<u64> = members.filter_map(|(_, member)| Some(member.instance.as_ref()?.number)).collect();
        directory.mail_all(|other| {
            let holds = key == WORLD_KEY || with_members.contains(&other.number) || *key == map_key(&other.map);
            (holds && Some(other.number) != except).then(|| Mail::Document(kept.clone()))
        });
    }

    /// Whether all that has been written so far reaches the disk in good time.
    pub(crate) async fn has_saved(&self) -> bool {
        let (serial, began) = (self.store.flush(), Instant::now());
        while self.store.saved() < serial && began.elapsed() < SAVE_PATIENCE {
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
        self.store.saved() >= serial
    }

    pub(crate) fn is_draining(&self) -> bool {
        self.cluster.as_ref().is_some_and(|cluster| cluster.is_draining())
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
        keys.try_for_each(|key| self.reread(&key))
    }
}
