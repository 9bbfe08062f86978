//! The handles that the lobby and the hosts are given.

use std::sync::{Arc, mpsc};

use holm_accounts::{AccountJob, Accounts};
use holm_common::Events;
use holm_common::clock::Clock;
use holm_documents::Documents;
use holm_net::{Connection, Workers};
use holm_outside::Outside;
use holm_recording::Recorder;
use holm_social::Social;
use holm_store::Store;
use holm_world::LiveWorld;
use parking_lot::Mutex;

use crate::instances::InstanceRegistry;
use crate::party_voice::PartyVoice;
use crate::placement::{Found, Placement, PlacementRequest};
use crate::script_log::ScriptLog;
use crate::session::JoinRequest;

#[derive(Clone, Default)]
pub struct HostSettings {
    /// Shows problems on the page, and offers the overlay.
    pub is_dev: bool,
    /// Whether strangers can come, so that only this machine has those tools.
    pub is_public: bool,
    pub seed: u64,
    /// For a simulation: the steps that one handler may take, in place of the usual number.
    pub handler_steps: Option<u64>,
    pub recorder: Option<Recorder>,
}

impl HostSettings {
    pub(crate) fn offers_tools(&self, connection: &holm_net::Connection) -> bool {
        self.is_dev && (!self.is_public || connection.address == holm_net::THIS_MACHINE)
    }
}

pub struct Services {
    pub settings: HostSettings,
    pub clock: Clock,
    pub world: Arc<LiveWorld>,
    pub store: Arc<Store>,
    pub documents: Arc<Documents>,
    pub social: Arc<Social>,
    pub accounts: Arc<Accounts>,
    pub instances: Arc<InstanceRegistry>,
    pub placement: Arc<dyn Placement>,
    pub script_log: Arc<Mutex<ScriptLog>>,
    pub lobby: LobbyHandle,
    pub workers: Workers,
    pub events: Events,
    pub outside: Arc<Outside>,
    pub party_voice: Arc<PartyVoice>,
}

impl Services {
    /// As [`Placement::find`], for choices that may name a map with no usual instances.
    pub(crate) fn find_place(
        &self,
        mut request: PlacementRequest,
        later: Box<dyn FnOnce(Found) + Send>,
    ) -> Option<Found> {
        for choice in &mut request.choices {
            choice.goal.resolve(&self.world.current(), &self.store, request.player, choice.seat.group);
        }
        self.placement.find(request, later)
    }
}

pub enum LobbyMessage {
    New(Box<Connection>),
    /// A client that has said hello before, while its player was elsewhere, tries to join again.
    Again(Box<JoinRequest>),
    Job(AccountJob),
    /// The result of a search for the visitor with this index. It is used only if their search still has this number.
    Placed(usize, u64, Found),
    Stop,
}

/// A message that is sent after the lobby has stopped is dropped.
#[derive(Clone)]
pub struct LobbyHandle(mpsc::Sender<LobbyMessage>);

impl LobbyHandle {
    pub fn channel() -> (Self, mpsc::Receiver<LobbyMessage>) {
        let (sender, receiver) = mpsc::channel();
        (Self(sender), receiver)
    }

    pub fn send(&self, message: LobbyMessage) {
        self.0.send(message).ok();
    }

    pub fn accept(&self, connection: Connection) {
        self.send(LobbyMessage::New(connection.into()));
    }
}
