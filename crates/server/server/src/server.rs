//! Starts the threads of a real server, and stops them.

use std::io;
use std::net::{TcpListener, UdpSocket};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use holm_cluster::{Membership, NodeThreads, describe_world};
use holm_common::{Alarm, Threads, new_runtime};
use holm_instance::{InstanceMessage, LobbyMessage, Scheduler};
use holm_net::{Worker, Workers, webtransport};
use holm_script::STACK_BYTES;
use holm_store::Error::{Database, Deposed, Newer, Refused};
use holm_store::Store;
use holm_world::World;
use tokio::sync::mpsc::unbounded_channel;
use tokio::sync::watch;

use crate::endpoint::Endpoint;
use crate::parts::{Parts, Runners};
use crate::settings::Settings;
use crate::stop::watch_signals;

const REJOIN_PAUSE: Duration = Duration::from_secs(1);

pub struct Server {
    start: Start,
    endpoint: Endpoint,
    membership: Option<Membership>,
}

/// A node makes a new one each time that it joins its cluster.
struct Start {
    parts: Arc<Parts>,
    runners: Runners,
    workers: Vec<Worker>,
    node: Option<NodeThreads>,
}

/// Changes the world of a running server.
pub struct Publisher(Arc<Parts>);

impl Server {
    pub fn new(world: World, settings: Settings, store: Store) -> Result<Self, holm_store::Error> {
        let start = Start::new(world.into(), settings, store, None)?;
        Ok(Self { endpoint: Endpoint::new(&start.parts), start, membership: None })
    }

    /// Makes a server that is a node of a cluster.
    pub fn join(world: World, settings: Settings, membership: Membership) -> Result<Self, holm_store::Error> {
        let start = join_cluster(world.into(), settings, &membership)?;
        Ok(Self { endpoint: Endpoint::new(&start.parts), start, membership: Some(membership) })
    }

    pub fn publisher(&self) -> Publisher {
        Publisher(Arc::clone(&self.start.parts))
    }

    pub fn endpoint(&self) -> Endpoint {
        self.endpoint.clone()
    }

    pub fn store(&self) -> &Store {
        &self.start.parts.services.store
    }

    /// Serves until the process is asked to stop or one of its threads fails, and then saves.
    /// `on_ready` is called once a signal can no longer kill it unsaved.
    pub fn run(self, listener: TcpListener, udp: Option<UdpSocket>, on_ready: impl FnOnce()) -> io::Result<()> {
        let (Self { mut start, endpoint, mut membership }, stop) = (self, watch_signals()?);
        let mut on_ready = Some(on_ready);
        loop {
            let sockets = (listener.try_clone()?, udp.as_ref().map(UdpSocket::try_clone).transpose()?);
            let (versions, settings) = (Arc::clone(&start.parts.services.world), start.parts.settings.clone());
            let result = serve_and_save(start, sockets, stop.clone(), on_ready.take());
            let Some(membership) = membership.as_mut().filter(|_| result.as_ref().is_err_and(is_deposed)) else {
                return result;
            };
            tracing::error!("the others have given this node up, so it drops what it had not saved, and joins again");
            // An update may have replaced the version with which this node began.
            let world = versions.current();
            membership.applicant.world = describe_world(&world, settings.needs_invitation);
            start = loop {
                match join_cluster(Arc::clone(&world), settings.clone(), membership) {
                    Ok(joined) => break joined,
                    Err(error @ (Refused(_) | Newer(_))) => return Err(io::Error::other(error)),
                    Err(_) if *stop.borrow() => return Ok(()),
                    Err(error) => tracing::warn!(%error, "cannot join the cluster yet"),
                }
                std::thread::sleep(REJOIN_PAUSE);
            };
            endpoint.switch_to(&start.parts);
        }
    }
}

fn join_cluster(world: Arc<World>, settings: Settings, membership: &Membership) -> Result<Start, holm_store::Error> {
    let (store, node) = membership.join()?;
    Start::new(world, settings, store, Some(node))
}

impl Start {
    fn new(
        world: Arc<World>,
        settings: Settings,
        store: Store,
        node: Option<NodeThreads>,
    ) -> Result<Self, holm_store::Error> {
        let (handles, workers) = Workers::new(cores()).map_err(|error| Database(error.to_string()))?;
        let cluster = node.as_ref().map(|node| Arc::clone(&node.cluster));
        let (parts, runners) = Parts::new(world, settings, store, cluster, handles)?;
        Ok(Self { parts, runners, workers, node })
    }
}

/// This respects a container's limit, and any set of cores to which the process is confined.
fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

fn is_deposed(error: &io::Error) -> bool {
    matches!(error.get_ref().and_then(|cause| cause.downcast_ref()), Some(Deposed))
}

/// The threads stop in this order: those of the maps and the lobby, the loader and those of the cluster, the workers, and the
/// one that saves.
fn serve_and_save(
    Start { parts, runners: Runners { loader, lobby_inbox }, mut workers, node }: Start,
    (listener, udp): (TcpListener, Option<UdpSocket>),
    mut stop: watch::Receiver<bool>,
    on_ready: Option<impl FnOnce()>,
) -> io::Result<()> {
    let (services, cluster) = (&parts.services, node.as_ref().map(|node| Arc::clone(&node.cluster)));
    let (store, (alarm, mut alarms)) = (&services.store, unbounded_channel());
    let datagrams = udp.map(|socket| listen_for_datagrams(&parts, socket, &mut workers)).transpose()?;
    let until_stopped = async {
        if let Some(on_ready) = on_ready {
            on_ready();
        }
        let drained = async {
            stop.wait_for(|is_asked| *is_asked).await.ok();
            if let Some(cluster) = &cluster {
                cluster.drain(services).await;
            }
        };
        tokio::select! {
            () = drained => Ok(()),
            Some(error) = alarms.recv() => Err(error),
        }
    };
    std::thread::scope(|scope| {
        let writer = std::thread::Builder::new().name("store".into()).spawn_scoped(scope, || store.keep_saving())?;
        let served = std::thread::scope(|scope| {
            let threads = Threads { scope, alarm: &alarm, stack_bytes: STACK_BYTES };
            for (number, worker) in workers.into_iter().enumerate() {
                threads.spawn(&format!("worker-{number}"), move || worker.run());
            }
            let served = std::thread::scope(|scope| {
                let threads = Threads { scope, alarm: &alarm, stack_bytes: STACK_BYTES };
                if let Some(node) = node {
                    node.start(services, &parts.updates, threads);
                }
                threads.spawn("loader", move || {
                    loader.run();
                    Ok(())
                });
                let served = serve(&parts, lobby_inbox, (listener, datagrams), &alarm, until_stopped);
                services.documents.stop();
                if let Some(cluster) = &cluster {
                    cluster.stop();
                }
                served
            });
            services.workers.stop();
            served
        });
        store.close();
        let saved = writer.join().map_err(|_| io::Error::other("the thread that saves has crashed"))?;
        if let Some(node_lease) = store.node_lease() {
            // If this fails, its leases run out by themselves.
            node_lease.resign().ok();
        }
        let lost = |error| {
            io::Error::other(format!("{} changed rows could not be saved: {error}", store.health().unsaved_rows))
        };
        if served.as_ref().is_err_and(is_deposed) { served } else { saved.map_err(lost).and(served) }
    })
}

fn listen_for_datagrams(
    parts: &Parts,
    socket: UdpSocket,
    workers: &mut [Worker],
) -> io::Result<Arc<webtransport::Listener>> {
    let (lobby, public_url) = (parts.services.lobby.clone(), parts.settings.site.public_url.clone());
    let accept = Box::new(move |connection| lobby.accept(connection));
    let listener = webtransport::Listener::new(socket.local_addr()?, Arc::clone(&parts.limiter), public_url, accept)?;
    listener.attach(socket, &parts.services.workers, workers)?;
    Ok(listener)
}

/// Returns once the lobby and every instance have ended.
fn serve(
    parts: &Parts,
    lobby_inbox: mpsc::Receiver<LobbyMessage>,
    (listener, datagrams): (TcpListener, Option<Arc<webtransport::Listener>>),
    alarm: &Alarm,
    until_stopped: impl Future<Output = io::Result<()>>,
) -> io::Result<()> {
    let (lobby, runtime, scheduler) = (parts.lobby(), new_runtime()?, Scheduler::new());
    std::thread::scope(|scope| {
        let threads = Threads { scope, alarm, stack_bytes: STACK_BYTES };
        parts.services.instances.set_launcher(scheduler.launcher());
        scheduler.spawn(cores(), &parts.services, threads);
        threads.spawn("lobby", move || {
            lobby.run(&lobby_inbox);
            Ok(())
        });
        let served = runtime.block_on(async {
            tokio::select! {
                result = holm_http::serve(parts.site(datagrams), listener) => result,
                result = until_stopped => result,
            }
        });
        parts.stop_playing();
        scheduler.stop();
        served
    })
}

impl Publisher {
    /// Replaces the world. Every player stays where they are.
    pub fn publish(&self, world: World) -> Result<(), holm_store::Error> {
        self.0.services.script_log.lock().failures.clear();
        self.show_problems(Vec::new());
        self.0.publish(world)
    }

    pub fn world(&self) -> Arc<World> {
        self.0.services.world.current()
    }

    /// Puts the player of an editor's page where its author is looking.
    pub fn send_player(&self, holm_edit::Play { name, map, at, yaw }: holm_edit::Play) {
        self.0.send_player(&name, &map, at, yaw);
    }

    /// Shows problems on every page in dev mode, while the last good world runs on.
    pub fn show_problems(&self, problems: Vec<String>) {
        let services = &self.0.services;
        services.script_log.lock().problems = problems;
        let ui_event = services.settings.is_dev.then(|| services.script_log.lock().problems_ui_event());
        services.instances.broadcast(|_| ui_event.clone().map(InstanceMessage::Problems));
    }
}
