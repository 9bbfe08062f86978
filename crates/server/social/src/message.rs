//! What can be sent to a player wherever they are. The instance that has them acts on it.

use glam::{DVec2, DVec3};
use holm_protocol::DisconnectReason;
use holm_replication::EncodedUiEvent;
use serde::{Deserialize, Serialize};

use crate::chat::Line;
use crate::directory::parties::PartyLink;
use crate::player::{AccountId, Permissions};

#[derive(Serialize, Deserialize)]
pub enum PlayerMessage {
    PartyChanged,
    Hear(Line),
    Notice(String),
    UiEvent(EncodedUiEvent),
    Invitation {
        from: AccountId,
        ui_event: EncodedUiEvent,
    },
    Permissions(Permissions),
    /// Ends their connection. The text tells them why.
    Disconnect(DisconnectReason, String),
    /// Ends their connection if it has the token with this key.
    SignOut(String),
    /// Ends their connection unless it has the token with this key.
    SignOutUnless(String),
    Go {
        to: Destination,
        by: AccountId,
    },
    /// Joins them to a party whose data has been read. None stands for a code that leads nowhere.
    JoinParty(Option<PartyLink>),
    /// Moves them to the same map on another node, since this one is stopping.
    Migrate,
}

#[derive(Serialize, Deserialize)]
pub enum Destination {
    Beside(AccountId),
    Map(String, Landing),
}

/// Where in a map a player is put.
#[derive(Serialize, Deserialize)]
pub enum Landing {
    Start,
    /// On the ground at this X and Z, or close by.
    Near(DVec2),
    /// The yaw is in radians.
    Exactly {
        position: DVec3,
        yaw: f32,
    },
}

impl PlayerMessage {
    pub(crate) fn may_end_connection(&self) -> bool {
        matches!(self, Self::Disconnect(..) | Self::SignOut(_) | Self::SignOutUnless(_))
    }
}

/// An instance of a map, as the directory sees it.
pub trait Mailbox: Send + Sync {
    fn number(&self) -> u64;

    fn map(&self) -> &str;

    /// It must not wait, since the directory is locked.
    fn deliver(&self, to: AccountId, message: PlayerMessage);
}
