//! Starts the threads of a real server, and stops them.

use std::io;
use std::net::{SocketAddr, TcpListener, UdpSocket};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::Scope;
use std::time::{Duration, Instant};

use holm_script::STACK_BYTES;
use holm_store::Store;
use holm_world::World;
use socket2::{Domain, Socket, Type};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::sync::oneshot;

use crate::directory::Launch;
use crate::host::{Host, Mail};
use crate::reception::{Caller, Reception};
use crate::shared::{Duties, Settings, Shared};
use crate::{Door, http, lock, webtransport};

const LISTEN_BACKLOG: i32 = 4096;
/// QUIC lives in this process, so goodbyes need it a little longer.
const LAST_DATAGRAMS: Duration = Duration::from_millis(250);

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
    duties: Duties,
}

/// Changes the world of a running server.
pub struct Publisher(Arc<Shared>);

impl Server {
    pub fn new(world: World, settings: Settings, store: Store) -> Result<Self, holm_store::Error> {
        Shared::new(world.into(), settings, store).map(|(shared, duties)| Self { shared, duties })
    }

    pub fn publisher(&self) -> Publisher {
        Publisher(Arc::clone(&self.shared))
    }

    pub fn door(&self) -> Door {
        Door(Arc::clone(&self.shared))
    }

    /// Serves until the process is asked to stop or one of its threads fails, and then saves.
    /// `on_ready` is called once a signal can no longer kill it unsaved.
    pub fn run(self, listener: TcpListener, udp: Option<UdpSocket>, on_ready: impl FnOnce()) -> io::Result<()> {
        let store = Arc::clone(&self.shared.store);
        std::thread::scope(|scope| {
            let writer =
                std::thread::Builder::new().name("store".into()).spawn_scoped(scope, || store.keep_saving())?;
            let served = self.serve(listener, udp, on_ready);
            store.close();
            let saved = writer.join().map_err(|_| io::Error::other("the thread that saves has crashed"))?;
            let lost = |error| {
                io::Error::other(format!("{} changed rows could not be saved: {error}", store.health().unsaved_rows))
            };
            saved.map_err(lost).and(served)
        })
    }

    fn serve(self, listener: TcpListener, udp: Option<UdpSocket>, on_ready: impl FnOnce()) -> io::Result<()> {
        let (Self { shared, duties: Duties { launches, callers } }, (alarm, mut alarms)) = (self, unbounded_channel());
        let (reception, runtime) = (Reception::new(Arc::clone(&shared))?, new_runtime()?);
        let (shared, alarm, (stop_datagrams, datagrams_stop)) = (&shared, &alarm, oneshot::channel::<()>());
        std::thread::scope(|scope| {
            let ready = udp.map(|socket| {
                let (ready, is_ready) = oneshot::channel();
                spawn(scope, "datagrams".into(), alarm, move || {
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
                is_ready
            });
            // A page that is served any sooner would not be offered datagrams.
            ready.map(oneshot::Receiver::blocking_recv);
            spawn(scope, "reception".into(), alarm, move || reception.run(&callers));
            spawn(scope, "launcher".into(), alarm, move || {
                for Launch { instance, inbox } in launches {
                    let name = format!("map-{}", instance.number);
                    spawn(scope, name, alarm, move || {
                        Host::new(Arc::clone(shared), instance, Instant::now())?.run(&inbox)
                    });
                }
                Ok(())
            });
            let served = runtime.block_on(async {
                let stop = stop_signal()?;
                on_ready();
                tokio::select! {
                    result = http::serve(Arc::clone(shared), listener) => result,
                    () = stop => Ok(()),
                    Some(error) = alarms.recv() => Err(error),
                }
            });
            shared.call(Caller::Stop);
            lock(&shared.directory).stop();
            drop(stop_datagrams);
            served
        })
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
        lock(&self.0.directory).mail_all(|_| Some(Mail::Cue(cue.clone()?)));
    }
}

pub(crate) fn new_runtime() -> io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}

fn spawn<'scope>(
    scope: &'scope Scope<'scope, '_>,
    name: String,
    alarm: &'scope UnboundedSender<io::Error>,
    work: impl FnOnce() -> io::Result<()> + Send + 'scope,
) {
    let guarded = move || {
        let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(io::Error::other("a thread crashed")));
        result.map_err(|error| alarm.send(error)).ok();
    };
    let spawned = std::thread::Builder::new().name(name).stack_size(STACK_BYTES).spawn_scoped(scope, guarded);
    spawned.map_err(|error| alarm.send(error)).ok();
}

/// The signals are caught from this call on.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    // A write past a limit on file sizes must fail like one to a full disk, not kill the process.
    let too_large = signal(SignalKind::from_raw(libc::SIGXFSZ))?;
    Ok(async move {
        let _caught = too_large;
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}
