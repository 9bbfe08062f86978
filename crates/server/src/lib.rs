//! HTTP, sockets, connections and chat, with each instance of a map on a thread of its own.
//!
//! Internal to Holm. An async runtime serves pages and accepts WebSockets. Each socket then belongs to the thread of
//! the map that its player is in, which reads and writes them all in one batch a tick and is never woken by them.

mod accounts;
mod chat;
mod clock;
mod cluster;
mod congestion;
mod connection;
mod connection_set;
mod directory;
mod documents;
mod edition;
mod endpoint;
mod files;
mod governor;
mod host;
mod http;
mod limiter;
mod link;
mod lobby;
mod metrics;
mod names;
mod personal_data;
mod pipe;
mod rate_limit;
mod replay;
mod reports;
mod roster;
mod rules;
mod server;
mod shared;
mod simulation;
mod status;
mod stop;
mod text;
mod tls;
mod transcript;
mod transfer;
mod viewer;
mod websocket;
mod webtransport;
mod word_list;

use std::sync::Mutex;

pub use ipnet::IpNet;

pub use crate::accounts::{issue_invitation, issue_owner_pass, issue_recovery_code, log_command};
pub use crate::cluster::{Broker, Membership, SimulatedCluster, SimulatedNode, fingerprint};
pub use crate::endpoint::Endpoint;
pub use crate::http::SiteKey;
pub use crate::limiter::{ConnectionLimits, Permit};
pub use crate::pipe::Pipe;
pub use crate::rate_limit::TokenBucket;
pub use crate::replay::{Recorder, Recording, RecordingQueue, Replayed, Run, serve_replay};
pub use crate::roster::find_player;
pub use crate::server::{Publisher, Server, listen};
pub use crate::shared::Settings;
pub use crate::simulation::{PlayerRecord, Simulation, query_store};
pub use crate::tls::Tls;
pub use crate::viewer::serve_viewer;

/// Nothing under these locks can be left half changed, so a panic elsewhere does not spoil it.
fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
