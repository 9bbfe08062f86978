//! What identifies a player, and what they are allowed.

use std::fmt;

use holm_store::{Role, Time};
use serde::{Deserialize, Serialize};

/// The default id stands for nobody.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AccountId(pub u64);

impl AccountId {
    /// Reads `id:NUMBER`, which no name can be.
    pub fn parse(text: &str) -> Option<Self> {
        text.trim().strip_prefix("id:")?.parse().ok().map(Self)
    }
}

impl fmt::Display for AccountId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// What a player may do. Their map keeps a copy, so that it need not read the store.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Permissions {
    pub role: Role,
    pub muted_until: Time,
    /// Whether that mute is on another player of their browser.
    pub is_mute_shared: bool,
    pub blocked: Vec<AccountId>,
}

impl Permissions {
    pub fn is_staff(&self) -> bool {
        self.role > Role::Player
    }
}
