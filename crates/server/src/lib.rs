//! HTTP, sockets, connections and chat, with each map on a thread of its own.
//!
//! Internal to Holm. An async runtime serves pages and accepts WebSockets. Each socket then belongs to the thread of
//! the map that its player is in, which reads and writes them all in one batch a tick and is never woken by them.

mod allowance;
mod chat;
mod connection;
mod files;
mod governor;
mod host;
mod http;
mod link;
mod metrics;
mod text;
mod websocket;

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::{Arc, Mutex, mpsc};

use holm_world::World;
use socket2::{Domain, Socket, Type};

use crate::chat::Chat;
use crate::files::Files;
use crate::host::{Host, Mail};
use crate::metrics::MapMetrics;

const LISTEN_BACKLOG: i32 = 4096;

/// What the HTTP side and all the maps have in common.
struct Shared {
    world: World,
    files: Files,
    chat: Chat,
    /// Both are by map.
    mailboxes: Vec<mpsc::Sender<Mail>>,
    metrics: Vec<Mutex<MapMetrics>>,
}

pub fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    // On Windows this option would let a second server take a port that is in use.
    socket.set_reuse_address(cfg!(unix))?;
    socket.bind(&address.into())?;
    socket.listen(LISTEN_BACKLOG)?;
    socket.set_nonblocking(true)?;
    Ok(socket.into())
}

/// Serves until the process is asked to stop, or a map's thread ends.
pub fn serve(mut world: World, listener: TcpListener) -> io::Result<()> {
    let (mailboxes, inboxes): (Vec<_>, Vec<_>) = world.maps.iter().map(|_| mpsc::channel()).unzip();
    let metrics = world.maps.iter().map(|_| Mutex::default()).collect();
    let files = Files::take_from(&mut world);
    let shared = Arc::new(Shared { world, files, chat: Chat::default(), mailboxes, metrics });

    let (alive, mut first_to_end) = tokio::sync::mpsc::unbounded_channel();
    let mut threads = Vec::new();
    for (index, inbox) in inboxes.into_iter().enumerate() {
        let host = Host::new(Arc::clone(&shared), index, RandomState::new().hash_one(index))?;
        let alive = SendOnDrop(alive.clone());
        threads.push(std::thread::Builder::new().name(format!("map-{index}")).spawn(move || {
            let _alive = alive;
            host.run(&inbox)
        })?);
    }

    let served = tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        tokio::select! {
            result = http::serve(Arc::clone(&shared), listener) => result,
            result = stop_signal() => result,
            _ = first_to_end.recv() => Ok(()),
        }
    });
    shared.mailboxes.iter().for_each(|mailbox| drop(mailbox.send(Mail::Stop)));
    let joined =
        threads.into_iter().map(|thread| thread.join().unwrap_or_else(|_| Err(io::Error::other("a map crashed"))));
    joined.fold(served, Result::and)
}

struct SendOnDrop(tokio::sync::mpsc::UnboundedSender<()>);

impl Drop for SendOnDrop {
    fn drop(&mut self) {
        self.0.send(()).ok();
    }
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

/// Nothing under these locks can be left half changed, so a panic elsewhere does not spoil it.
fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
