//! Who is online, their parties, and what they say.
//!
//! Every call may come from any thread, and none waits for the disk or the network. Each node changes only the entries of its own
//! players, and keeps a copy of the rest from the events that the others publish.

mod chat;
mod chat_session;
mod directory;
pub mod lengths;
mod message;
pub mod names;
mod player;
mod rules;
pub mod text;
mod transcript;
pub mod word_list;

use holm_common::Events;
pub use holm_replication::PartyId;
use holm_store::Store;

pub use crate::chat::{Chat, ChatLog, Line};
pub use crate::chat_session::{ChatSession, ChatState, PRIVATE_CHAT_OFF, SHARED_MUTE};
pub use crate::directory::parties::{PartyLink, giver_of};
pub use crate::directory::presence::Presence;
pub use crate::directory::registry::{LastParty, Listed};
pub use crate::directory::{Directory, Location, PartyLocations, PartyView};
pub use crate::message::{Destination, Landing, Mailbox, PlayerMessage};
pub use crate::player::{AccountId, Permissions};
pub use crate::rules::{LiveRules, RULES, RulesChanged, RulesInForce};
pub use crate::transcript::{Speech, Transcript};

pub struct Social {
    pub directory: Directory,
    pub chat: Chat,
    pub transcript: Transcript,
    pub rules: LiveRules,
}

impl Social {
    /// With `closes_world`, the world is closed from now on, whatever a later start asks for.
    pub fn new(
        store: &Store,
        events: &Events,
        party_size: usize,
        closes_world: bool,
    ) -> Result<Self, holm_store::Error> {
        Ok(Self {
            directory: Directory::new(store.node(), events.clone(), party_size),
            chat: Chat::new(events.clone(), store.node()),
            transcript: Transcript::new(events.clone()),
            rules: LiveRules::open(store, events.clone(), closes_world)?,
        })
    }
}
