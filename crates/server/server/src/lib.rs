//! Wires the parts of the server together, and starts and stops their threads.
//!
//! [`Server`] does that with real sockets. [`Simulation`] and [`SimulatedCluster`] drive the same parts from one thread, with
//! a clock that moves only when it is told to. No rule of the game or of accounts belongs here.

mod endpoint;
mod parts;
mod server;
mod settings;
mod simulated_cluster;
mod simulation;
mod stop;

pub use holm_accounts::audit::log_command;
pub use holm_accounts::invitations::{issue_invitation, issue_owner_pass};
pub use holm_accounts::recovery::issue_recovery_code;
pub use holm_accounts::roster::find_player;
pub use holm_cluster::{Broker, Membership, describe_world, fingerprint};
pub use holm_common::TokenBucket;
pub use holm_common::secrets::secret;
pub use holm_http::{SiteSettings, Tunnel, serve_viewer};
pub use holm_net::webtransport::bind_udp;
pub use holm_net::{ConnectionLimits, Permit, Pipe, TUNNEL, Tls, listen};
pub use holm_operations::UpdateSource;
pub use holm_outside::{Exchange, Reply, SECRET_PREFIX, Secrets, StandIns};
pub use holm_recording::{Recorder, Recording, RecordingQueue, Replayed, Run};
pub use holm_sso::{Provider, SiteKey};
pub use ipnet::IpNet;

pub use crate::endpoint::Endpoint;
pub use crate::server::{Publisher, Server};
pub use crate::settings::Settings;
pub use crate::simulated_cluster::{SimulatedCluster, SimulatedNode};
pub use crate::simulation::{PlayerRecord, Simulation, TickCost, query_store};
