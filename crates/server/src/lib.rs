//! HTTP, sockets, connections and chat, with each instance of a map on a thread of its own.
//!
//! Internal to Holm. An async runtime serves pages and accepts WebSockets. Each socket then belongs to the thread of
//! the map that its player is in, which reads and writes them all in one batch a tick and is never woken by them.

mod allowance;
mod chat;
mod clock;
mod cluster;
mod congestion;
mod connection;
mod crossing;
mod directory;
mod documents;
mod door;
mod edition;
mod files;
mod gate;
mod governor;
mod host;
mod http;
mod link;
mod metrics;
mod names;
mod office;
mod personal_data;
mod reception;
mod replay;
mod reports;
mod roster;
mod rules;
mod seats;
mod server;
mod shared;
mod simulation;
mod status;
mod stop;
mod text;
mod tls;
mod transcript;
mod viewer;
mod websocket;
mod webtransport;
mod wire;
mod word_list;

use std::sync::Mutex;

pub use ipnet::IpNet;

pub use crate::allowance::Allowance;
pub use crate::cluster::{Broker, Membership, SimulatedCluster, SimulatedNode, fingerprint};
pub use crate::door::Door;
pub use crate::gate::{Admission, Ticket};
pub use crate::http::SiteKey;
pub use crate::office::{issue_invitation, issue_owner_pass, issue_recovery_code, log_command};
pub use crate::replay::{Recorder, Recording, Reels, Replayed, Run, serve_replay};
pub use crate::roster::find_player;
pub use crate::server::{Publisher, Server, listen};
pub use crate::shared::Settings;
pub use crate::simulation::{Dossier, Simulation, query_store};
pub use crate::tls::Tls;
pub use crate::viewer::serve_viewer;
pub use crate::wire::Wire;

/// Nothing under these locks can be left half changed, so a panic elsewhere does not spoil it.
fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
