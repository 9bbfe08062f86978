//! The whole server in one thread, with no sockets and a clock that moves only when it is told to.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use holm_cluster::Cluster;
use holm_data::Key;
use holm_documents::answer;
use holm_engine::Map;
use holm_instance::{Host, InstanceMessage, Launch, Lobby};
use holm_net::{Connection, Link, Pipe};
use holm_script::{Failure, Query};
use holm_store::Store;
use holm_world::World;

use crate::parts::{Parts, Workers};
use crate::settings::Settings;

pub struct Simulation {
    pub(crate) parts: Arc<Parts>,
    lobby: Lobby,
    workers: Workers,
    launches: Receiver<(Launch, Receiver<InstanceMessage>)>,
    cannot_launch: Arc<AtomicBool>,
    /// While this is set nothing is saved, as if the disk were slow.
    pub is_store_stalled: bool,
    hosts: Vec<(Host, Receiver<InstanceMessage>)>,
    now: Instant,
}

/// What the server knows of a player that their page does not. Data is JSON, as a script would read it.
#[derive(Clone, Debug, Default)]
pub struct PlayerRecord {
    pub account: String,
    pub map: String,
    /// Differs between two instances of a map.
    pub instance: u64,
    pub data: String,
    pub party: u64,
    pub party_data: String,
}

impl Simulation {
    pub fn new(world: Arc<World>, settings: Settings) -> io::Result<Self> {
        Self::with_store(world, settings, Store::in_memory().map_err(io::Error::other)?)
    }

    /// Starts on an existing store. Dropping the simulation loses what has not been saved, as a crash would.
    pub fn with_store(world: Arc<World>, settings: Settings, store: Store) -> io::Result<Self> {
        Self::as_node(world, settings, store, None)
    }

    pub(crate) fn as_node(
        world: Arc<World>,
        settings: Settings,
        store: Store,
        cluster: Option<Arc<Cluster>>,
    ) -> io::Result<Self> {
        let (parts, workers) = Parts::new(world, settings, store, cluster).map_err(io::Error::other)?;
        let ((launcher, launches), cannot_launch) = (mpsc::channel(), Arc::<AtomicBool>::default());
        let is_refused = Arc::clone(&cannot_launch);
        parts.services.instances.set_launcher(Box::new(move |instance, inbox| {
            let is_sent = !is_refused.load(Relaxed) && launcher.send((Launch::new(instance)?, inbox)).is_ok();
            if is_sent { Ok(()) } else { Err(io::ErrorKind::WouldBlock.into()) }
        }));
        Ok(Self {
            lobby: parts.lobby()?,
            workers,
            launches,
            cannot_launch,
            is_store_stalled: false,
            hosts: Vec::new(),
            now: parts.services.clock.started,
            parts,
        })
    }

    pub fn connect(&mut self) -> Pipe {
        let pipe = Pipe::default();
        self.receive(Box::new(pipe.link()));
        pipe
    }

    /// Connects as WebTransport does: the pipe's frames are pieces of a stream, and it carries datagrams too.
    pub fn connect_with_datagrams(&mut self) -> Pipe {
        let pipe = Pipe::default();
        self.receive(Box::new(pipe.link_with_datagrams()));
        pipe
    }

    fn receive(&self, link: Box<dyn Link>) {
        self.parts.services.lobby.accept(Connection::new(link, String::new(), self.now));
    }

    /// Makes every instance of a map panic in its next turn.
    pub fn plant_panic(&self, map: &str) {
        self.parts.services.instances.broadcast(|instance| (instance.map == map).then_some(InstanceMessage::Panic));
    }

    /// While this is set no instance can start, as if the machine had no threads left.
    pub fn set_out_of_threads(&self, is_out: bool) {
        self.cannot_launch.store(is_out, Relaxed);
    }

    /// What the next start would find if the server were killed now.
    pub fn store_after_a_crash(&self) -> Result<Store, holm_store::Error> {
        self.parts.services.store.after_a_crash()
    }

    /// Stops the server as Ctrl-C does.
    pub fn stop(&mut self) -> io::Result<()> {
        self.is_store_stalled = false;
        self.parts.stop_playing();
        self.tick()?;
        while !self.hosts.is_empty() {
            self.tick()?;
        }
        Ok(())
    }

    /// Visits each instance, with the name of its map.
    pub fn inspect(&self, mut visit: impl FnMut(&str, u64, &Map)) {
        for (host, _) in &self.hosts {
            host.inspect(|map| visit(&host.instance().map, host.instance().number, map));
        }
    }

    /// One tick of every map.
    pub fn tick(&mut self) -> io::Result<()> {
        self.tick_at(self.now + self.tick_length())?;
        self.commit().map_err(io::Error::other)
    }

    pub(crate) fn tick_length(&self) -> Duration {
        Duration::from_secs_f64(1.0 / f64::from(self.world().catalogue.tick_rate))
    }

    /// Every map begins its tick before any has run, so maps that change the same data always race for it.
    pub(crate) fn tick_at(&mut self, now: Instant) -> io::Result<()> {
        self.now = now;
        let _has_stopped = self.lobby.turn(self.workers.lobby_inbox.try_iter(), now)?;
        self.workers.loader.turn(now);
        for (launch, inbox) in self.launches.try_iter() {
            self.hosts.push((Host::new(Arc::clone(&self.parts.services), launch, now), inbox));
        }
        for (host, _) in &mut self.hosts {
            host.sync_documents(now);
        }
        for (mut host, inbox) in std::mem::take(&mut self.hosts) {
            if host.turn(inbox.try_iter(), now)?.is_continue() {
                self.hosts.push((host, inbox));
            }
        }
        Ok(())
    }

    pub(crate) fn commit(&self) -> Result<(), holm_store::Error> {
        if self.is_store_stalled { Ok(()) } else { self.parts.services.store.commit() }
    }

    pub fn seconds(&self) -> f64 {
        (self.now - self.parts.services.clock.started).as_secs_f64()
    }

    pub fn world(&self) -> Arc<World> {
        self.parts.services.world.current()
    }

    /// Replaces the world, as saving a file does under `holm dev`.
    pub fn publish(&self, world: World) -> Result<(), holm_store::Error> {
        self.parts.publish(world)
    }

    /// Returns a record from each instance that has a player of this name. There is one, or none while they are between maps.
    pub fn player_records(&mut self, name: &str) -> Vec<PlayerRecord> {
        let world = self.world();
        let read = |key| {
            let document = self.parts.services.documents.peek(&key).unwrap_or_default().document;
            document.with_shape(world.catalogue.data.shape_of(&key)).visible().to_string()
        };
        let mut found = Vec::new();
        for ((id, party), instance) in
            self.hosts.iter().filter_map(|(host, _)| Some((host.find(name)?, host.instance())))
        {
            found.push(PlayerRecord {
                account: id.to_string(),
                map: instance.map.clone(),
                instance: instance.number,
                data: read(Key::player(id)),
                party: party.0,
                party_data: read(Key::party(party.0)),
            });
        }
        found
    }

    /// Returns a map's shared data as JSON, or the world's if `map` is none.
    pub fn shared_data(&self, map: Option<&str>) -> String {
        let version = self.parts.services.documents.peek(&map.map_or_else(Key::world, Key::map));
        version.unwrap_or_default().document.visible().to_string()
    }

    /// Answers a query as it would be answered for a script.
    pub fn query(&self, query: &Query) -> Result<serde_json::Value, holm_store::Error> {
        query_store(&self.parts.services.store, &self.world(), query)
    }

    pub fn instances(&self) -> usize {
        self.hosts.len()
    }

    pub fn take_failures(&self) -> Vec<Failure> {
        self.parts.services.script_log.lock().failures.drain(..).map(|reported| reported.failure).collect()
    }

    pub fn take_log(&self) -> Vec<String> {
        self.parts.services.script_log.lock().lines.drain(..).collect()
    }
}

/// What a script would be told by a server that had this store.
pub fn query_store(store: &Store, world: &World, query: &Query) -> Result<serde_json::Value, holm_store::Error> {
    answer(store, &world.catalogue.data, query).map(|(answer, _)| answer)
}
