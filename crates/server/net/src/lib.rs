//! Transports, TLS and limits on connections.
//!
//! An async runtime accepts each client, and hands it over as a [`Connection`]. From then on one thread at a time owns it, in
//! a [`ConnectionSet`], and reads and writes without ever blocking or being woken. This crate does not know who a client is.

mod congestion;
mod connection;
mod connection_set;
mod limiter;
mod link;
mod origin;
mod outbox;
mod pipe;
#[cfg(target_os = "linux")]
mod ring;
mod sockets;
mod tls;
mod websocket;
pub mod webtransport;

pub use crate::connection::{CloseReason, Connection, Received};
pub use crate::connection_set::ConnectionSet;
pub use crate::limiter::{ConnectionLimiter, ConnectionLimits, Permit, address_key_of};
pub use crate::link::{Arrival, Link, NoLink};
pub use crate::origin::{host_of, is_local};
pub use crate::outbox::Outbox;
pub use crate::pipe::Pipe;
pub use crate::sockets::{Peer, accept, listen, upgrade};
pub use crate::tls::Tls;
pub use crate::websocket::WebSocketLink;
