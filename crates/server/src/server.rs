//! Starts the threads of a real server, and stops them.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::thread::Scope;
use std::time::Instant;

use holm_script::STACK_BYTES;
use holm_world::World;
use socket2::{Domain, Socket, Type};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use crate::directory::Launch;
use crate::host::{Host, Mail};
use crate::reception::Reception;
use crate::shared::{Settings, Shared};
use crate::{http, lock};

const LISTEN_BACKLOG: i32 = 4096;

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
    launches: mpsc::Receiver<Launch>,
}

/// Changes the world of a running server.
pub struct Publisher(Arc<Shared>);

impl Server {
    pub fn new(world: World, settings: Settings) -> Self {
        let (shared, launches) = Shared::new(world.into(), settings);
        Self { shared, launches }
    }

    pub fn publisher(&self) -> Publisher {
        Publisher(Arc::clone(&self.shared))
    }

    /// Serves until the process is asked to stop, or one of its threads fails.
    pub fn run(self, listener: TcpListener) -> io::Result<()> {
        let (Self { shared, launches }, (alarm, mut alarms)) = (self, unbounded_channel());
        let (door, visitors) = mpsc::channel();
        let (reception, runtime) =
            (Reception::new(Arc::clone(&shared))?, tokio::runtime::Builder::new_current_thread().enable_all().build()?);
        let (shared, alarm) = (&shared, &alarm);
        std::thread::scope(|scope| {
            spawn(scope, "reception".into(), alarm, move || reception.run(&visitors));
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
                tokio::select! {
                    result = http::serve(Arc::clone(shared), door.clone(), listener) => result,
                    result = stop_signal() => result,
                    Some(error) = alarms.recv() => Err(error),
                }
            });
            door.send(None).ok();
            lock(&shared.directory).stop();
            served
        })
    }
}

impl Publisher {
    /// Everyone stays where they are.
    pub fn publish(&self, world: World) {
        lock(&self.0.reports).failures.clear();
        self.show_problems(Vec::new());
        self.0.publish(world);
    }

    /// On every page, while the last good world runs on.
    pub fn show_problems(&self, problems: Vec<String>) {
        lock(&self.0.reports).problems = problems;
        let cue = self.0.problems_cue();
        lock(&self.0.directory).mail_all(|_| Some(Mail::Cue(None, cue.clone()?)));
    }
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

async fn stop_signal() -> io::Result<()> {
    #[cfg(unix)]
    {
        let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
        tokio::select! {
            result = tokio::signal::ctrl_c() => result,
            _ = terminate.recv() => Ok(()),
        }
    }
    #[cfg(not(unix))]
    tokio::signal::ctrl_c().await
}
