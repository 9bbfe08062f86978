//! The whole server in one thread, with no sockets and a clock that moves only when it is told to.

use std::collections::VecDeque;
use std::io;
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bytes::Bytes;
use holm_script::Failure;
use holm_world::World;

use crate::connection::Connection;
use crate::directory::{Launch, party_key};
use crate::host::{Host, Mail};
use crate::link::{Arrival, Broken, Link};
use crate::lock;
use crate::reception::Reception;
use crate::shared::{Settings, Shared, WORLD_KEY, map_key};

pub struct Simulation {
    shared: Arc<Shared>,
    reception: Reception,
    launches: Receiver<Launch>,
    hosts: Vec<(Host, Receiver<Mail>)>,
    now: Instant,
}

/// A client's end of a connection.
#[derive(Clone, Default)]
pub struct Wire(Arc<Mutex<Frames>>);

#[derive(Default)]
struct Frames {
    up: VecDeque<Bytes>,
    down: VecDeque<Bytes>,
    is_closed: bool,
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
        let (shared, launches) = Shared::new(world, settings);
        Ok(Self {
            reception: Reception::new(Arc::clone(&shared))?,
            launches,
            hosts: Vec::new(),
            now: shared.started,
            shared,
        })
    }

    pub fn connect(&mut self) -> Wire {
        let wire = Wire::default();
        self.reception.admit(Connection::new(Box::new(wire.clone()), self.now), self.now);
        wire
    }

    /// One tick of every map.
    pub fn tick(&mut self) -> io::Result<()> {
        self.now += Duration::from_secs_f64(1.0 / f64::from(self.shared.edition().world.catalogue.tick_rate));
        self.reception.turn(self.now)?;
        for Launch { instance, inbox } in self.launches.try_iter() {
            self.hosts.push((Host::new(Arc::clone(&self.shared), instance, self.now)?, inbox));
        }
        for (mut host, inbox) in std::mem::take(&mut self.hosts) {
            if host.turn(inbox.try_iter(), self.now)?.is_continue() {
                self.hosts.push((host, inbox));
            }
        }
        Ok(())
    }

    pub fn seconds(&self) -> f64 {
        (self.now - self.shared.started).as_secs_f64()
    }

    pub fn world(&self) -> Arc<World> {
        Arc::clone(&self.shared.edition().world)
    }

    /// As a save does under `holm dev`.
    pub fn publish(&self, world: World) {
        self.shared.publish(world);
    }

    /// One for each map that has a player of this name: one, or none while they are between two.
    pub fn dossiers(&mut self, name: &str) -> Vec<Dossier> {
        let mut found = Vec::new();
        for (connection, instance) in self.hosts.iter_mut().filter_map(|(host, _)| host.find(name)) {
            let party = lock(&self.shared.directory).person(connection.person).map(|person| person.party);
            found.push(Dossier {
                account: connection.account.clone(),
                map: instance.map.clone(),
                instance: instance.number,
                data: connection.data.clone(),
                party_data: party.map(|party| self.shared.document(party_key(party)).json).unwrap_or_default(),
            });
        }
        found
    }

    /// Of a map, or with none of the world.
    pub fn shared_data(&self, map: Option<&str>) -> String {
        self.shared.document(map.map_or(WORLD_KEY.into(), map_key)).json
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

impl Wire {
    pub fn send(&self, frame: Vec<u8>) {
        lock(&self.0).up.push_back(frame.into());
    }

    pub fn receive(&self) -> Option<Vec<u8>> {
        lock(&self.0).down.pop_front().map(Into::into)
    }

    pub fn close(&self) {
        lock(&self.0).is_closed = true;
    }
}

impl Link for Wire {
    fn receive(&mut self) -> Result<Arrival, Broken> {
        let mut frames = lock(&self.0);
        // Nothing polls it, so it asks to be read again in every tick.
        let idle = if frames.is_closed { Err(Broken::Closed) } else { Ok(Arrival::Paused) };
        frames.up.pop_front().map_or(idle, |frame| Ok(Arrival::Frame(frame)))
    }

    fn send(&mut self, frame: Bytes) -> Result<(), Broken> {
        lock(&self.0).down.push_back(frame);
        Ok(())
    }

    fn close(&mut self) {
        Wire::close(self);
    }
}
