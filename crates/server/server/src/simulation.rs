//! The whole server in one thread, with no sockets and a clock that moves only when it is told to.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use holm_cluster::Cluster;
use holm_data::Key;
use holm_data::Query;
use holm_documents::answer;
use holm_engine::Map;
use holm_instance::{Host, Instance, InstanceMessage, Lobby, MOST_INSTANCES, WebhookCall};
use holm_net::{Connection, Pipe, PipeKind, Worker, Workers};
use holm_script::Failure;
use holm_store::Store;
use holm_world::World;
use tokio::sync::oneshot;

use crate::parts::{Parts, Runners};
use crate::settings::Settings;

/// There are two, so that a map's players are shared out as on a real server.
const WORKERS: usize = 2;

/// The nodes of a simulated cluster have the same workers, since a link itself goes from one node to another.
#[derive(Clone)]
pub(crate) struct SimulatedWorkers {
    handles: Workers,
    workers: Rc<RefCell<Vec<Worker>>>,
}

impl SimulatedWorkers {
    pub(crate) fn new() -> io::Result<Self> {
        Workers::new(WORKERS)
            .map(|(handles, workers)| Self { handles: handles.spread_evenly(), workers: Rc::new(workers.into()) })
    }

    pub(crate) fn turn(&self, now: Instant) {
        for worker in self.workers.borrow_mut().iter_mut() {
            worker.turn(now);
        }
    }
}

/// The real time that a tick has taken.
#[derive(Clone, Copy)]
pub struct TickCost {
    /// The maps' own part, which no number of cores could share.
    pub maps: Duration,
    pub workers: Duration,
}

pub struct Simulation {
    pub(crate) parts: Arc<Parts>,
    lobby: Lobby,
    runners: Runners,
    workers: SimulatedWorkers,
    launches: Receiver<(Arc<Instance>, Receiver<InstanceMessage>)>,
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
        Self::as_node(world, settings, store, None, SimulatedWorkers::new()?)
    }

    pub(crate) fn as_node(
        world: Arc<World>,
        settings: Settings,
        store: Store,
        cluster: Option<Arc<Cluster>>,
        workers: SimulatedWorkers,
    ) -> io::Result<Self> {
        let (parts, runners) =
            Parts::new(world, settings, store, cluster, workers.handles.clone()).map_err(io::Error::other)?;
        let (launcher, launches) = mpsc::channel();
        parts.services.instances.set_launcher(Box::new(move |instance, inbox| _ = launcher.send((instance, inbox))));
        Ok(Self {
            lobby: parts.lobby(),
            runners,
            workers,
            launches,
            is_store_stalled: false,
            hosts: Vec::new(),
            now: parts.services.clock.started,
            parts,
        })
    }

    pub fn connect(&mut self) -> Pipe {
        self.open(PipeKind::Frames)
    }

    /// Connects as WebTransport does: the pipe's frames are pieces of a stream, and it carries datagrams too.
    pub fn connect_with_datagrams(&mut self) -> Pipe {
        self.open(PipeKind::Datagrams)
    }

    fn open(&self, kind: PipeKind) -> Pipe {
        let (pipe, link) = self.parts.services.workers.open_pipe(kind);
        self.parts.services.lobby.accept(Connection::new(link, String::new(), self.now));
        pipe
    }

    /// Makes every instance of a map panic in its next turn.
    pub fn plant_panic(&self, map: &str) {
        self.parts.services.instances.broadcast(|instance| (instance.map == map).then_some(InstanceMessage::Panic));
    }

    /// Moves the date, but no clock that measures time. A running script's date never goes back.
    pub fn skip(&self, milliseconds: i64) {
        self.parts.services.clock.skip(milliseconds);
        self.parts.services.instances.broadcast(|_| Some(InstanceMessage::DateChanged));
    }

    /// Delivers a call as if its signature were right. The answer is whether the script has dealt with it.
    pub fn call_webhook(&self, name: &str, id: String, body: String) -> oneshot::Receiver<bool> {
        let (answer, answered) = oneshot::channel();
        if let Some(map) = self.world().catalogue.webhooks.get(name).cloned() {
            self.parts.services.placement.deliver(WebhookCall { name: name.into(), map, id, body }, answer);
        }
        answered
    }

    /// While this is set no instance can start, as if the node were running all that it may.
    pub fn set_at_instance_limit(&self, is_at_limit: bool) {
        self.parts.services.instances.set_limit(if is_at_limit { 0 } else { MOST_INSTANCES });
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
        self.measure_tick().map(drop)
    }

    /// Like [`Self::tick`], for a benchmark.
    pub fn measure_tick(&mut self) -> io::Result<TickCost> {
        let cost = self.tick_at(self.now + self.tick_length());
        self.commit().map(|()| cost).map_err(io::Error::other)
    }

    pub(crate) fn tick_length(&self) -> Duration {
        Duration::from_secs_f64(1.0 / f64::from(self.world().catalogue.tick_rate))
    }

    /// Every map begins its tick before any has run, so maps that change the same data always race for it.
    pub(crate) fn tick_at(&mut self, now: Instant) -> TickCost {
        self.now = now;
        let reading = measure(|| self.workers.turn(now));
        let _has_stopped = self.lobby.turn(self.runners.lobby_inbox.try_iter(), now);
        self.runners.loader.turn(now);
        for (instance, inbox) in self.launches.try_iter() {
            self.hosts.push((Host::new(Arc::clone(&self.parts.services), instance, now), inbox));
        }
        let maps = measure(|| {
            for (host, _) in &mut self.hosts {
                host.sync_documents(now);
            }
            self.hosts.retain_mut(|(host, inbox)| host.turn(inbox.try_iter(), now).is_continue());
        });
        TickCost { maps, workers: reading + measure(|| self.workers.turn(now)) }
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

    /// Moves a player, as the editor does when its author begins to play.
    pub fn send_player(&self, name: &str, map: &str, at: [f64; 3]) {
        self.parts.send_player(name, map, at, 0.0);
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

fn measure(work: impl FnOnce()) -> Duration {
    let began = Instant::now();
    work();
    began.elapsed()
}
