//! Transports, TLS, limits on connections, and the workers that own them.
//!
//! An async runtime accepts each WebSocket, and gives it to a [`Worker`]. WebTransport arrives at a worker directly. That worker
//! then does all of the client's reading, writing and encryption, in batches. The rest of the server has a [`Connection`], which
//! is only a handle: it can move between threads, and none of its calls blocks or touches a socket. This crate does not know
//! who a client is.

mod audience;
mod connection;
mod connection_set;
mod http;
pub mod http_client;
mod inbox;
mod limiter;
mod link;
mod origin;
mod outbox;
mod pipe;
#[cfg(target_os = "linux")]
mod ring;
mod send_batch;
mod tls;
mod transport;
mod websocket;
pub mod webtransport;
mod worker;

pub use crate::audience::{Audience, Forwarder, Speaker};
pub use crate::connection::{CloseReason, Connection, Received};
pub use crate::connection_set::ConnectionSet;
pub use crate::http::{Loopback, Peer, accept, listen, upgrade};
pub use crate::inbox::ReadyList;
pub use crate::limiter::{ConnectionLimiter, ConnectionLimits, Permit, THIS_MACHINE, TUNNEL};
pub use crate::link::{Link, LinkId};
pub use crate::origin::{host_of, is_local};
pub use crate::pipe::{Pipe, PipeKind};
pub use crate::send_batch::SendBatch;
pub use crate::tls::{Tls, crypto_provider};
pub use crate::transport::LinkError;
pub use crate::websocket::WebSocketTransport;
pub use crate::worker::{Sockets, Worker, WorkerHandle, WorkerTimes, Workers};
