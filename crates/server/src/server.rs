//! Starts the threads of a real server, and stops them.

use std::io;
use std::net::{SocketAddr, TcpListener, UdpSocket};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::thread::Scope;
use std::time::{Duration, Instant};

use holm_script::STACK_BYTES;
use holm_store::Error::{Deposed, Newer, Refused};
use holm_store::Store;
use holm_world::World;
use socket2::{Domain, Socket, Type};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::sync::{oneshot, watch};

use crate::directory::{Launch, Launcher};
use crate::host::{Host, InstanceMessage};
use crate::lobby::{Lobby, LobbyMessage};
use crate::shared::{Settings, Shared, Workers};
use crate::stop::watch_signals;
use crate::{Endpoint, Membership, cluster, http, lock, webtransport};

const LISTEN_BACKLOG: i32 = 4096;
/// QUIC lives in this process, so goodbyes need it a little longer.
const LAST_DATAGRAMS: Duration = Duration::from_millis(250);
const REJOIN_PAUSE: Duration = Duration::from_secs(1);

pub fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    // On Windows this option would let a second server take a port that is in use.
    socket.set_reuse_address(cfg!(unix))?;
    socket.bind(&address.into())?;
    socket.listen(LISTEN_BACKLOG)?;
    socket.set_nonblocking(true)?;
    Ok(socket.into())
}

pub struct Server {
    shared: Arc<Shared>,
    workers: AllWorkers,
    endpoint: Endpoint,
    membership: Option<Membership>,
}

/// Changes the world of a running server.
pub struct Publisher(Arc<Shared>);

impl Server {
    pub fn new(world: World, settings: Settings, store: Store) -> Result<Self, holm_store::Error> {
        let (shared, workers) = Shared::new(world.into(), settings, store, None)?;
        Ok(Self {
            endpoint: Endpoint(Arc::new(Arc::clone(&shared).into())),
            shared,
            workers: (workers, None),
            membership: None,
        })
    }

    /// As a node of a cluster.
    pub fn join(world: World, settings: Settings, membership: Membership) -> Result<Self, holm_store::Error> {
        let (shared, workers) = join(world.into(), settings, &membership)?;
        Ok(Self {
            endpoint: Endpoint(Arc::new(Arc::clone(&shared).into())),
            shared,
            workers,
            membership: Some(membership),
        })
    }

    pub fn publisher(&self) -> Publisher {
        Publisher(Arc::clone(&self.shared))
    }

    pub fn endpoint(&self) -> Endpoint {
        self.endpoint.clone()
    }

    pub fn store(&self) -> &Store {
        &self.shared.store
    }

    /// Serves until the process is asked to stop or one of its threads fails, and then saves.
    /// `on_ready` is called once a signal can no longer kill it unsaved.
    pub fn run(self, listener: TcpListener, udp: Option<UdpSocket>, on_ready: impl FnOnce()) -> io::Result<()> {
        let (Self { mut shared, mut workers, endpoint, membership }, stop) = (self, watch_signals()?);
        let mut on_ready = Some(on_ready);
        loop {
            let sockets = (listener.try_clone()?, udp.as_ref().map(UdpSocket::try_clone).transpose()?);
            let on_ready = || on_ready.take().into_iter().for_each(|call| call());
            let result = serve_and_save(&shared, workers, sockets, stop.clone(), on_ready);
            let Some(membership) = membership.as_ref().filter(|_| result.as_ref().is_err_and(is_deposed)) else {
                return result;
            };
            tracing::error!("the others have given this node up, so it drops what it had not saved, and joins again");
            (shared, workers) = loop {
                match join(Arc::clone(&shared.edition().world), shared.settings.clone(), membership) {
                    Ok(joined) => break joined,
                    Err(error @ (Refused(_) | Newer(_))) => return Err(io::Error::other(error)),
                    Err(_) if *stop.borrow() => return Ok(()),
                    Err(error) => tracing::warn!(%error, "cannot join the cluster yet"),
                }
                std::thread::sleep(REJOIN_PAUSE);
            };
            *lock(&endpoint.0) = Arc::clone(&shared);
        }
    }
}

type AllWorkers = (Workers, Option<cluster::Workers>);

fn join(
    world: Arc<World>,
    settings: Settings,
    membership: &Membership,
) -> Result<(Arc<Shared>, AllWorkers), holm_store::Error> {
    let (store, cluster, as_node) = membership.join()?;
    Shared::new(world, settings, store, Some(cluster)).map(|(shared, workers)| (shared, (workers, Some(as_node))))
}

fn is_deposed(error: &io::Error) -> bool {
    matches!(error.get_ref().and_then(|cause| cause.downcast_ref()), Some(Deposed))
}

/// The threads stop in this order: those that have players, the loader and those of the cluster, and the one that saves.
fn serve_and_save(
    shared: &Arc<Shared>,
    (Workers { loader, messages }, as_node): AllWorkers,
    sockets: (TcpListener, Option<UdpSocket>),
    mut stop: watch::Receiver<bool>,
    on_ready: impl FnOnce(),
) -> io::Result<()> {
    let (store, (alarm, mut alarms)) = (&shared.store, unbounded_channel());
    let until_stopped = async {
        on_ready();
        let drained = async {
            stop.wait_for(|is_asked| *is_asked).await.ok();
            if let Some(cluster) = &shared.cluster {
                cluster.drain(shared).await;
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
            if let Some((cluster, as_node)) = shared.cluster.as_ref().zip(as_node) {
                as_node.start(shared, cluster, Threads { scope, alarm: &alarm });
            }
            Threads { scope, alarm: &alarm }.spawn("loader", move || {
                loader.run();
                Ok(())
            });
            let served = serve(shared, messages, sockets, &alarm, until_stopped);
            shared.documents.stop();
            shared.cluster.iter().for_each(|cluster| cluster.stop());
            served
        });
        store.close();
        let saved = writer.join().map_err(|_| io::Error::other("the thread that saves has crashed"))?;
        // If this fails, its leases run out by themselves.
        store.node_lease().map(|node_lease| node_lease.resign());
        let lost = |error| {
            io::Error::other(format!("{} changed rows could not be saved: {error}", store.health().unsaved_rows))
        };
        if served.as_ref().is_err_and(is_deposed) { served } else { saved.map_err(lost).and(served) }
    })
}

fn serve(
    shared: &Arc<Shared>,
    messages: mpsc::Receiver<LobbyMessage>,
    (listener, udp): (TcpListener, Option<UdpSocket>),
    alarm: &UnboundedSender<io::Error>,
    until_stopped: impl Future<Output = io::Result<()>>,
) -> io::Result<()> {
    let (lobby, runtime) = (Lobby::new(Arc::clone(shared))?, new_runtime()?);
    let (stop_datagrams, datagrams_stop) = oneshot::channel::<()>();
    std::thread::scope(|scope| {
        let threads = Threads { scope, alarm };
        if let Some(socket) = udp {
            let (ready, is_ready) = oneshot::channel();
            threads.spawn("datagrams", move || {
                new_runtime()?.block_on(async {
                    let stopped = async {
                        datagrams_stop.await.ok();
                        tokio::time::sleep(LAST_DATAGRAMS).await;
                    };
                    tokio::select! {
                        result = webtransport::serve(shared, socket, ready) => result,
                        () = stopped => Ok(()),
                    }
                })
            });
            // A page that is served any sooner would not be offered datagrams.
            is_ready.blocking_recv().ok();
        }
        let (is_running, have_stopped) = mpsc::channel();
        lock(&shared.directory).launcher = Some(launcher(Arc::clone(shared), alarm.clone(), is_running));
        threads.spawn("reception", move || lobby.run(&messages));
        let served = runtime.block_on(async {
            tokio::select! {
                result = http::serve(Arc::clone(shared), listener) => result,
                result = until_stopped => result,
            }
        });
        shared.call(LobbyMessage::Stop);
        lock(&shared.directory).stop();
        shared.cluster.iter().for_each(|cluster| cluster.stop_relaying());
        drop(stop_datagrams);
        // Nothing is ever sent, so this returns when the last instance has dropped its sender.
        have_stopped.recv().ok();
        served
    })
}

/// A thread that cannot be started is an error for the player who needed it, and for nobody else.
fn launcher(shared: Arc<Shared>, alarm: UnboundedSender<io::Error>, is_running: mpsc::Sender<()>) -> Launcher {
    Box::new(move |Launch { seats, instance, inbox }| {
        let (shared, alarm, is_running) = (Arc::clone(&shared), alarm.clone(), is_running.clone());
        let builder = std::thread::Builder::new().name(format!("map-{}", instance.number)).stack_size(STACK_BYTES);
        let run = move || {
            raise_on_failure(&alarm, || Host::new(shared, instance, seats, Instant::now()).run(&inbox));
            drop(is_running);
        };
        builder.spawn(run).map(drop)
    })
}

fn raise_on_failure(alarm: &UnboundedSender<io::Error>, work: impl FnOnce() -> io::Result<()>) {
    if let Err(error) =
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(io::Error::other("a thread crashed")))
    {
        alarm.send(error).ok();
    }
}

impl Publisher {
    /// Everyone stays where they are.
    pub fn publish(&self, world: World) -> Result<(), holm_store::Error> {
        lock(&self.0.reports).failures.clear();
        self.show_problems(Vec::new());
        self.0.publish(world)
    }

    /// On every page, while the last good world runs on.
    pub fn show_problems(&self, problems: Vec<String>) {
        lock(&self.0.reports).problems = problems;
        let cue = self.0.problems_cue();
        lock(&self.0.directory).mail_all(|_| Some(InstanceMessage::Cue(cue.clone()?)));
    }
}

pub(crate) fn new_runtime() -> io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}

/// Starts threads whose failure stops the server.
#[derive(Clone, Copy)]
pub(crate) struct Threads<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    alarm: &'scope UnboundedSender<io::Error>,
}

impl<'scope> Threads<'scope, '_> {
    pub(crate) fn spawn(self, name: &str, work: impl FnOnce() -> io::Result<()> + Send + 'scope) {
        let Self { scope, alarm } = self;
        let guarded = move || raise_on_failure(alarm, work);
        let spawned =
            std::thread::Builder::new().name(name.into()).stack_size(STACK_BYTES).spawn_scoped(scope, guarded);
        spawned.map_err(|error| alarm.send(error)).ok();
    }
}
