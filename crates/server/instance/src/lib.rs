//! Runs the instances of maps, and takes each player from their first hello into one and on to the next.
//!
//! A player's [`Session`] has one owner at a time: first the [`Lobby`], and then the [`Host`] of their instance. It moves by a
//! message, once a [`Placement`] has reserved them a place and their page has loaded the map. The [`Scheduler`] runs all hosts
//! on a few threads. A turn is given the time, and reads a clock only to measure its own cost, so a simulation can drive it all
//! from one thread.

mod host;
mod instance;
mod instances;
mod load_shedding;
mod lobby;
mod matchmaker;
mod metrics;
mod party_voice;
mod placement;
mod queues;
mod reservations;
mod scheduler;
mod script_log;
mod services;
mod session;
mod transfer;

pub use crate::host::Host;
pub use crate::instance::{
    Instance, InstanceMessage, InstanceName, InstanceSpec, Listing, MapMessage, PlayerPosition, WEBHOOK_PATIENCE,
    WebhookCall,
};
pub use crate::instances::{InstanceRegistry, Launcher, MOST_INSTANCES};
pub use crate::lobby::Lobby;
pub use crate::matchmaker::{Assignment, QueueState, form_matches};
pub use crate::metrics::{MapMetrics, Sample, bucket_seconds};
pub use crate::party_voice::{PartyFrame, PartyVoice, VoiceRelay};
pub use crate::placement::{
    Found, LocalPlacement, MapChoice, Placement, PlacementError, PlacementGoal, PlacementRequest,
};
pub use crate::queues::MatchPacer;
pub use crate::reservations::{LocalReservation, SeatRequest};
pub use crate::scheduler::Scheduler;
pub use crate::script_log::ScriptLog;
pub use crate::services::{HostSettings, LobbyHandle, LobbyMessage, Services};
pub use crate::session::{JoinRequest, LoadedMap, Session, SessionState};
pub use crate::transfer::{Handoff, LOADING_TIMEOUT, SpawnPoint, Transfer};
