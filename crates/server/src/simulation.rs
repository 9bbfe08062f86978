//! The whole server in one thread, with no sockets and a clock that moves only when it is told to.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use holm_engine::Map;
use holm_script::Failure;
use holm_store::Store;
use holm_world::World;

use crate::connection::Connection;
use crate::directory::{Launch, party_key};
use crate::documents::{WORLD_KEY, map_key};
use crate::host::{Host, Mail};
use crate::link::Link;
use crate::lock;
use crate::reception::{Caller, Reception};
use crate::shared::{Duties, Settings, Shared};
use crate::wire::Wire;

pub struct Simulation {
    shared: Arc<Shared>,
    reception: Reception,
    duties: Duties,
    /// While this is set nothing is saved, as if the disk were slow.
    pub is_store_stalled: bool,
    hosts: Vec<(Host, Receiver<Mail>)>,
    now: Instant,
}

/// What the server knows of a player that their page does not. Data is JSON, or empty if it has never changed.
#[derive(Clone, Debug, Default)]
pub struct Dossier {
    pub account: String,
    pub map: String,
    /// Differs between two instances of a map.
    pub instance: u64,
    pub data: String,
    pub party_data: String,
}

impl Simulation {
    pub fn new(world: Arc<World>, settings: Settings) -> io::Result<Self> {
        Self::with_store(world, settings, Store::in_memory().map_err(io::Error::other)?)
    }

    /// Dropping it loses what has not been saved, as a crash would.
    pub fn with_store(world: Arc<World>, settings: Settings, store: Store) -> io::Result<Self> {
        let (shared, duties) = Shared::new(world, settings, store, None).map_err(io::Error::other)?;
        Ok(Self {
            reception: Reception::new(Arc::clone(&shared))?,
            duties,
            is_store_stalled: false,
            hosts: Vec::new(),
            now: shared.started,
            shared,
        })
    }

    pub fn connect(&mut self) -> Wire {
        let wire = Wire::default();
        self.receive(Box::new(wire.link()));
        wire
    }

    /// Its frames are stretches of a stream, and it has datagrams too.
    pub fn connect_with_datagrams(&mut self) -> Wire {
        let wire = Wire::default();
        self.receive(Box::new(wire.link_with_datagrams()));
        wire
    }

    fn receive(&self, link: Box<dyn Link>) {
        self.shared.call(Caller::New(Connection::new(link, String::new(), self.now).into()));
    }

    /// Makes every instance of a map panic in its next turn.
    pub fn plant_panic(&self, map: &str) {
        lock(&self.shared.directory).mail_all(|instance| (instance.map == map).then_some(Mail::Panic));
    }

    /// What the next start would find if the server were killed now.
    pub fn store_after_a_crash(&self) -> Result<Store, holm_store::Error> {
        self.shared.store.after_a_crash()
    }

    /// Visits each instance, with the name of its map.
    pub fn inspect(&self, mut visit: impl FnMut(&str, u64, &Map)) {
        self.hosts.iter().for_each(|(host, _)| host.inspect(&mut visit));
    }

    /// One tick of every map.
    pub fn tick(&mut self) -> io::Result<()> {
        self.now += Duration::from_secs_f64(1.0 / f64::from(self.shared.edition().world.catalogue.tick_rate));
        let _never_stopped = self.reception.turn(self.duties.callers.try_iter(), self.now)?;
        for Launch { instance, inbox } in self.duties.launches.try_iter() {
            self.hosts.push((Host::new(Arc::clone(&self.shared), instance, self.now)?, inbox));
        }
        for (mut host, inbox) in std::mem::take(&mut self.hosts) {
            if host.turn(inbox.try_iter(), self.now)?.is_continue() {
                self.hosts.push((host, inbox));
            }
        }
        if self.is_store_stalled { Ok(()) } else { self.shared.store.commit().map_err(io::Error::other) }
    }

    pub fn seconds(&self) -> f64 {
        (self.now - self.shared.started).as_secs_f64()
    }

    pub fn world(&self) -> Arc<World> {
        Arc::clone(&self.shared.edition().world)
    }

    /// As a save does under `holm dev`.
    pub fn publish(&self, world: World) -> Result<(), holm_store::Error> {
        self.shared.publish(world)
    }

    /// One for each map that has a player of this name: one, or none while they are between two.
    pub fn dossiers(&mut self, name: &str) -> Vec<Dossier> {
        let mut found = Vec::new();
        for (connection, instance) in self.hosts.iter_mut().filter_map(|(host, _)| host.find(name)) {
            let party = lock(&self.shared.directory).person(connection.person).map(|person| person.party);
            found.push(Dossier {
                account: connection.person.to_string(),
                map: instance.map.clone(),
                instance: instance.number,
                data: connection.data.clone(),
                party_data: party.map(|party| self.shared.document(party_key(party)).document.json).unwrap_or_default(),
            });
        }
        found
    }

    /// Of a map, or with none of the world.
    pub fn shared_data(&self, map: Option<&str>) -> String {
        self.shared.document(map.map_or(WORLD_KEY.into(), map_key)).document.json
    }

    pub fn instances(&self) -> usize {
        self.hosts.len()
    }

    pub fn take_failures(&self) -> Vec<Failure> {
        lock(&self.shared.reports).failures.drain(..).map(|reported| reported.failure).collect()
    }

    pub fn take_log(&self) -> Vec<String> {
        lock(&self.shared.reports).lines.drain(..).collect()
    }
}
